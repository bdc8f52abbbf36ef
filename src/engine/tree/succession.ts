import { remember } from "../../core/base/data.js";
import { firstNumber } from "../../core/base/names.js";
import type { Spec } from "../documents/spec.js";
import type { Conventions } from "../toolkits/merge.js";
import { targetsIn } from "./links.js";
import { perSnapshot, type Snapshot } from "./snapshot.js";
import { resolveDeclared, resolveTarget } from "./targets.js";

/** How far into a record its status is looked for. */
const HEAD_BYTES = 2000;

/** The record that a phrase goes on to name: by a link, an ID or a number. */
function namedAfter(snapshot: Snapshot, from: Spec, text: string): Spec | undefined {
  const [, link, name = ""] =
    /^(?:\[[^\]]*\]\(([^)#\s]+)|\[*((?:[A-Za-z]+[ -]?#?)?\d[\w.-]*\w|(?:[A-Za-z]+[ -]?#?)?\d))/.exec(text) ?? [];
  if (link || !name) return link ? resolveTarget(snapshot, from, link) : undefined;
  return resolveDeclared(snapshot, from, name) ?? resolveDeclared(snapshot, from, firstNumber(name) ?? name);
}

const heads = new WeakMap<Buffer, string>();

/** The head of a record that speaks of succession at all. Most do not, and are spared a closer look. */
function headIn({ bytes }: Spec, { successionPhrases: { replaces, replacedBy } }: Conventions): string {
  return remember(heads, bytes, () => {
    const head = bytes.toString("utf8", 0, HEAD_BYTES);
    return replaces.test(head) || replacedBy.test(head) ? head : "";
  });
}

/** For each record that another supersedes, that other one, whichever of the two says so. */
export const successorsIn = perSnapshot((snapshot) => findSuccessors(snapshot, true));

/** The same by front matter alone. Prose may be about only a part of a spec. */
export const declaredSuccessorsIn = perSnapshot((snapshot) => findSuccessors(snapshot, false));

function findSuccessors(snapshot: Snapshot, readsProse: boolean): ReadonlyMap<Spec, Spec> {
  const { conventions } = snapshot.settings;
  const keys = Object.values(conventions.succession).flat();
  const successors = new Map<Spec, Spec>();
  for (const spec of [...snapshot.specs, ...snapshot.outerSpecs()]) {
    const head = readsProse ? headIn(spec, conventions) : "";
    if (head === "" && !keys.some((key) => key in spec.meta)) continue;
    const named = (way: "replaces" | "replacedBy") => {
      const declared = conventions.succession[way].flatMap((key) => targetsIn(spec.meta[key]));
      const [, ...written] = head.split(conventions.successionPhrases[way]);
      return [
        ...declared.flatMap((text) => resolveDeclared(snapshot, spec, text) ?? namedAfter(snapshot, spec, text) ?? []),
        ...written.flatMap((text) => namedAfter(snapshot, spec, text) ?? []),
      ];
    };
    for (const old of named("replaces")) if (old !== spec) successors.set(old, spec);
    for (const next of named("replacedBy")) if (next !== spec) successors.set(spec, next);
  }
  return successors;
}
