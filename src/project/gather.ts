import { attempt, IoriPromptError, lines } from "../base/error.js";
import { suggest } from "../base/near-match.js";
import type { ContextItem } from "../generated/context-bundle.js";
import { findNeighbours, type Reason } from "../graph/neighbours.js";
import { roleFinder, rolesOf } from "../graph/roles.js";
import { resolveSeeds } from "../graph/seeds.js";
import type { SpecSettings } from "../graph/settings.js";
import { readTree, type Tree } from "../graph/tree.js";
import { isSeed } from "../select/via.js";
import { readSectionRules } from "../specs/section-schema.js";
import type { Spec } from "../specs/spec.js";
import { expand, expandAll } from "./attachments.js";
import { specItem } from "./spec-item.js";

export interface Gathering {
  readonly depth: number;
  readonly roles: readonly string[] | undefined;
  readonly packedOnly: boolean;
  readonly always: readonly string[];
}

/** The config's `always` files, of which a missing one is a warning, and then those that were asked for. */
async function alwaysFiles(tree: Tree, asked: readonly string[]): Promise<Spec[]> {
  const { root, always, warn } = tree.settings;
  const specs: Spec[] = [];
  for (const pattern of always) {
    const paths = await expand(pattern, [root]);
    if (paths.length === 0) warn(`no file matches "${pattern}" in prompt.context.always`);
    specs.push(
      ...paths.flatMap(
        (path) =>
          attempt(
            () => tree.open(path),
            ({ message }) => warn(message),
          ) ?? [],
      ),
    );
  }
  return [...specs, ...(await expandAll(asked, tree.settings)).map(tree.open)];
}

/** The files that cannot be read are told of even if a seed fails, for one of them may be why. */
function seedsOf(tree: Tree, seeds: readonly string[]) {
  let thrown: unknown;
  try {
    return resolveSeeds(tree, seeds);
  } catch (error) {
    thrown = error;
    throw error;
  } finally {
    const others = [...tree.broken.values()].filter(
      ({ message }) => message !== (thrown as Error | undefined)?.message,
    );
    for (const { message } of others.slice(0, 10)) tree.settings.warn(`skipped a file: ${message}`);
    if (others.length > 10) tree.settings.warn(`skipped ${others.length - 10} more files that cannot be read`);
  }
}

/** The seeds, the `always` files and the neighbours, each cut into sections. */
export async function gather(
  seeds: readonly string[],
  options: Gathering,
  settings: SpecSettings,
): Promise<ContextItem[]> {
  const { depth, roles, packedOnly } = options;
  const known = rolesOf(settings.roles);
  const unknown = roles?.find((role) => !known.includes(role));
  if (unknown !== undefined)
    throw new IoriPromptError("USAGE", lines(`unknown role "${unknown}"`, suggest(unknown, known)));

  const tree = readTree(settings);
  const focusOf = seedsOf(tree, seeds);
  const chosen = new Map<Spec, Reason>([...focusOf.keys()].map((spec) => [spec, { via: "seed", distance: 0 }]));
  for (const spec of await alwaysFiles(tree, options.always))
    if (!chosen.has(spec)) chosen.set(spec, { via: "always", distance: 0 });
  const roleOf = roleFinder(settings);
  const isWanted = (spec: Spec) => !chosen.has(spec) && (!roles || roles.includes(roleOf(spec)));
  const neighbours = findNeighbours(tree, [...focusOf.keys()], depth, isWanted);

  const schema = { rules: readSectionRules(settings, settings.sectionSchema, packedOnly), packedOnly };
  return [...chosen, ...neighbours].flatMap(([spec, reason]) => {
    const item = specItem(
      spec,
      { ...reason, role: roleOf(spec), focus: focusOf.get(spec)?.join("\n\n") },
      schema,
      settings.conventions,
    );
    if (item.sections.length > 0) return item;
    if (!isSeed(item)) return [];
    settings.warn(`the seed ${spec.file} has no ${packedOnly ? "section that the section schema keeps" : "text"}`);
    return item;
  });
}
