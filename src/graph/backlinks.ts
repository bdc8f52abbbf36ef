import { firstNumber, folderOf, nameOf, stemOf } from "../base/names.js";
import { escapePattern } from "../base/text.js";
import { scalarOf } from "../specs/front-matter.js";
import type { Spec } from "../specs/spec.js";
import type { Conventions } from "./conventions.js";
import { linksOf } from "./links.js";
import type { Tree } from "./tree.js";

const MOST = 10;

/**
 * A test on bytes that passes every spec which may refer to a seed, so that only those are parsed. A reference holds
 * the seed's ID or its file's stem, the latter perhaps percent-encoded, or is a number in the front matter.
 */
function mayRefer(seeds: readonly Spec[], { numberKeys }: Conventions): (spec: Spec) => boolean {
  const names = seeds.flatMap(({ id, file }) => [
    id,
    stemOf(file),
    stemOf(file).normalize("NFC"),
    encodeURI(stemOf(file).normalize("NFC")),
    encodeURIComponent(stemOf(file).normalize("NFC")),
    // A link to a folder leads to its README.
    ...(/^(?:readme|_?index)$/i.test(stemOf(file)) && folderOf(file) ? [nameOf(folderOf(file))] : []),
  ]);
  const asBytes = (name: string) => escapePattern(Buffer.from(name).toString("latin1"));
  const pattern = new RegExp([...new Set(names)].map(asBytes).join("|"), "i");
  const numbers = new Set(seeds.map(({ file }) => firstNumber(stemOf(file))));
  const hasNumber = ({ meta }: Spec) =>
    numberKeys
      .flatMap((key) => meta[key])
      .some((value) =>
        scalarOf(value)
          .match(/\d+/g)
          ?.some((digits) => numbers.has(firstNumber(digits))),
      );
  return (spec) => pattern.test(spec.bytes.toString("latin1")) || hasNumber(spec);
}

/** For each seed, the specs that refer to it most, of those that are still `wanted`. */
export function backlinksOf(tree: Tree, seeds: readonly Spec[], wanted: (spec: Spec) => boolean) {
  const counts = new Map(seeds.map((seed) => [seed, new Map<Spec, number>()]));
  const { conventions } = tree.settings;
  const mayReferToSeed = mayRefer(seeds, conventions);
  for (const spec of tree.specs) {
    if (!wanted(spec) || conventions.tablesOfContents.test(stemOf(spec.file)) || !mayReferToSeed(spec)) continue;
    for (const { to } of linksOf(tree, spec)) counts.get(to)?.set(spec, (counts.get(to)?.get(spec) ?? 0) + 1);
  }
  return [...counts].flatMap(([seed, sources]) =>
    [...sources]
      .sort(([, a], [, b]) => b - a)
      .slice(0, MOST)
      .map(([spec]) => ({ spec, seed })),
  );
}
