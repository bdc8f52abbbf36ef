import { dirname, join, resolve } from "node:path";
import { BUILT_IN_TOOLKITS } from "../../../plugins/toolkits/index.js";
import { toList } from "../../core/base/data.js";
import type { OnWarning } from "../../core/base/error.js";
import { globMatcher } from "../../core/base/glob.js";
import type { Toolkit } from "../../core/contracts/toolkit.js";
import { isInside, pathFrom, statOf, typedPath } from "../../core/files/paths.js";
import { ignoreJudge } from "../../engine/io/ignored.js";
import type { SpecRoot } from "../../engine/io/reach.js";
import { type Conventions, conventionsOf } from "../../engine/toolkits/merge.js";
import type { SpecSettings } from "../../engine/tree/settings.js";
import { type FoundConfig, fileThat } from "./find-config.js";
import { configPattern } from "./patterns.js";
import { privacyOf } from "./privacy-settings.js";

type Globs = string | readonly string[] | null | undefined;

/** Matches paths from the project root against globs that start at `base`. A folder's name takes in all below it. */
function matcher(root: string, base: string, globs: Globs): (file: string) => boolean {
  const patterns = toList(globs)
    .map((glob) => typedPath(glob).replace(/^\//, ""))
    .filter(Boolean);
  if (patterns.length === 0) return () => false;
  const matches = globMatcher(patterns.flatMap((glob) => [glob, `${glob}/**`]));
  const skip = base === root ? 0 : pathFrom(root, base).length + 1;
  // A folder such as `app/(shop)` is a path before it is a glob.
  return (file) => matches(file.slice(skip)) || patterns.some((path) => file.startsWith(`${path}/`, skip));
}

function specRootsOf({ root, data }: Pick<FoundConfig, "root" | "data">): SpecRoot[] {
  const excluded = matcher(root, root, data.prompt?.context?.exclude);
  const specRoot = (path: string, include: Globs, includeFromRoot: boolean, exclude: Globs): SpecRoot => {
    const folder = resolve(root, typedPath(path));
    const ignored = matcher(root, folder, exclude);
    return {
      folder,
      includes: include?.length ? matcher(root, includeFromRoot ? root : folder, include) : () => true,
      globs: toList(include).join(" "),
      excludes: (file) => excluded(file) || ignored(file),
    };
  };
  const listed = data.inputs?.spec_roots ?? [];
  if (listed.length > 0)
    return listed.map((entry) => specRoot(entry.root, entry.include_globs, false, entry.exclude_globs));
  const { spec_root, spec_glob, ignore_paths, ignore_dirs } = data.paths ?? {};
  return [specRoot(spec_root ?? ".", spec_glob, true, [...toList(ignore_paths), ...toList(ignore_dirs)])];
}

/** Ours with the project's own.  */
function conventionsFor(config: FoundConfig, toolkits: readonly Toolkit[]): Conventions {
  const own = config.data.prompt?.context?.conventions ?? {};
  for (const source of toList(own.ids)) {
    const file = fileThat(config, ({ context }) => toList(context?.conventions?.ids).includes(source));
    configPattern(source, `${file}, "${source}" in prompt.context.conventions.ids`);
  }
  return conventionsOf(
    [...new Map([...BUILT_IN_TOOLKITS, ...toolkits].map((each) => [each.name, each])).values()],
    own,
  );
}

/** What the config says of the specs, in either generation of its format. A server keeps what it has parsed for as long as it has these. */
export function specSettings(
  config: FoundConfig & { cwd: string },
  { readers, toolkits }: { readers: SpecSettings["readers"]; toolkits: readonly Toolkit[] },
  warn: OnWarning,
  confined?: boolean,
): () => SpecSettings {
  const { root, cwd, path, data } = config;
  const named = data.paths?.section_schema_path;
  const beside = path && join(dirname(path), "sections/spec_sections_registry.yaml");
  const settings = {
    root,
    bases: [...new Set(isInside(root, cwd) ? [cwd, root] : [root, cwd])],
    specRoots: specRootsOf(config),
    excludes: matcher(root, root, data.prompt?.context?.exclude),
    code: {
      include: toList(data.prompt?.context?.code?.include),
      exclude: toList(data.prompt?.context?.code?.exclude),
    },
    otherRoots: () => (config.others?.() ?? []).flatMap((data) => specRootsOf({ root, data })),
    always: toList(data.prompt?.context?.always),
    roles: data.prompt?.context?.roles ?? {},
    sectionSchema: named ? resolve(root, typedPath(named)) : beside && statOf(beside) ? beside : undefined,
    conventions: conventionsFor(config, toolkits),
    ...privacyOf(config, warn),

    confined,
    readers,
    tell: warn,
  };
  // What is ignored may change between two requests.
  return () => ({ ...settings, isIgnored: ignoreJudge(root, warn) });
}
