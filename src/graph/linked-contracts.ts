import { remember } from "../base/data.js";
import { pathMatcher } from "../base/glob.js";
import { isDataFile, nameOf } from "../base/names.js";
import { documentOf } from "../specs/document.js";
import type { Spec } from "../specs/spec.js";
import { resolveTarget } from "./targets.js";
import type { Tree } from "./tree.js";

/** The last part of a link's target, in any of the ways to write one, where that names a data file. */
const LINKED_NAME =
  /(?:\]\(<?|\]: |\[\[(?:file:)?)(?:[^\s()[\]]{0,200}\/)?([^\s()[\]/]{1,100}\.(?:ya?ml|json|sql|graphqls?|gql|proto))\b/gi;

const linkedNames = new WeakMap<Buffer, string[]>();

/** All that can be searched or listed: the specs, and the data files that they link to. Few files are parsed for it. */
export function allSpecs(tree: Tree): readonly Spec[] {
  const isBoilerplate = pathMatcher(tree.settings.conventions.boilerplate);
  const specs = [...tree.specs, ...tree.outerSpecs()];
  const known = new Set(specs.map(({ file }) => file));
  const names = new Set([...tree.dataFiles].filter((file) => !known.has(file) && !isBoilerplate(file)).map(nameOf));
  if (names.size === 0) return specs;
  const namesIn = (bytes: Buffer) => Array.from(bytes.toString().matchAll(LINKED_NAME), ([, name]) => name as string);
  const linking = specs.filter(({ bytes }) =>
    remember(linkedNames, bytes, () => namesIn(bytes)).some((name) => names.has(name)),
  );
  const linked = linking.flatMap((from) =>
    documentOf(from)
      .links()
      .map(({ target }) => target.replace(/#.*/s, ""))
      .flatMap((target) => (isDataFile(target) && resolveTarget(tree, from, target)) || []),
  );
  return [...new Set([...specs, ...linked])];
}
