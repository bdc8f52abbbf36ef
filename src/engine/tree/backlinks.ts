import { byText } from "../../core/base/data.js";
import { firstNumber, folderOf, nameOf, stemOf } from "../../core/base/names.js";
import { escapePattern } from "../../core/base/text.js";
import { scalarOf } from "../documents/front-matter.js";
import type { Spec } from "../documents/spec.js";
import { linksOf } from "./links.js";
import { canBeMentioned } from "./mentions.js";
import { isRoot, type Snapshot } from "./snapshot.js";

/** The specs that come for linking to a seed. Hundreds may, and once the second are found the rest are not parsed. */
const BACKLINKS = { most: 10, parsed: 15 };

/** As a link may spell it. */
const spellings = (name: string) => [
  name,
  name.normalize("NFC"),
  encodeURI(name.normalize("NFC")),
  encodeURIComponent(name.normalize("NFC")),
];

/**
 * Patterns, one of which any reference to a seed has. A name such as `spec` is in most files, so it counts only as a
 * path or a link has it. Where many files have that name, it means the seed only from `nearby`, or after its folder's.
 */
function signsOf(snapshot: Snapshot, seed: Spec, isNearby: boolean): string[] {
  const { id, file } = seed;
  const [stem, folder] = [stemOf(file), folderOf(file)];
  const asPath = (name: string) =>
    spellings(name)
      .map(escapePattern)
      .flatMap((text) => [`${text}[./]m`, `${text}/`, `(?:[/\\\\([<="']|[:-] )${text}`]);
  const isShared = snapshot.withName(nameOf(file)).length > 1 && !isRoot(snapshot.settings, folder);
  // A link to a folder leads to its README, or to its parts.
  const namesFolder = folder !== "" && (isShared || /^(?:readme|_?index)$/i.test(stem));
  return [
    ...(canBeMentioned(seed, id) || id.includes("/") ? [escapePattern(id)] : []),
    ...(isShared && !isNearby ? [] : asPath(stem)),
    ...(namesFolder ? asPath(nameOf(folder)) : []),
  ];
}

/** The signs of some seeds, to look for in a text, and in bytes that were read as Latin-1. */
function patternsOf(snapshot: Snapshot, seeds: readonly Spec[], isNearby: boolean) {
  const source = [...new Set(seeds.flatMap((seed) => signsOf(snapshot, seed, isNearby)))].join("|");
  return { inText: new RegExp(source, "i"), inBytes: new RegExp(Buffer.from(source).toString("latin1"), "gi") };
}

/** The specs that may refer to a seed, those with the most signs of it first. Front matter may also name one by its number. */
function candidates(snapshot: Snapshot, seeds: readonly Spec[], specs: readonly Spec[]) {
  const [afar, nearby] = [patternsOf(snapshot, seeds, false), patternsOf(snapshot, seeds, true)];
  const folders = [...new Set(seeds.map(({ file }) => `${folderOf(file)}/`))];
  const numbers = new Set(seeds.map(({ file }) => firstNumber(stemOf(file))));
  const stems = seeds.map(({ file }) => stemOf(file).normalize("NFC").toLowerCase());
  const isDeclared = ({ meta }: Spec) => {
    const numbered = snapshot.settings.conventions.numberKeys
      .flatMap((key) => meta[key])
      .flatMap((value) => scalarOf(value).match(/\d+/g) ?? []);
    const text = snapshot.settings.conventions.referenceKeys
      .map(({ path: [key = ""] }) => JSON.stringify(meta[key]) ?? "")
      .join("")
      .toLowerCase();
    return (
      numbered.some((digits) => numbers.has(firstNumber(digits))) ||
      (text !== "" && stems.some((stem) => text.includes(stem)))
    );
  };
  return specs
    .map((spec) => {
      const { inText, inBytes } = folders.some((folder) => spec.file.startsWith(folder)) ? nearby : afar;
      const signs = spec.bytes.toString("latin1").match(inBytes)?.length ?? 0;
      return { spec, inText, signs: signs || Number(Object.keys(spec.meta).length > 0 && isDeclared(spec)) };
    })
    .filter(({ signs }) => signs > 0)
    .sort((a, b) => b.signs - a.signs);
}

/** For each seed, the specs that refer to it most, of those that are still `wanted`. */
export function backlinksOf(snapshot: Snapshot, seeds: readonly Spec[], wanted: (spec: Spec) => boolean) {
  const counts = new Map(seeds.map((seed) => [seed, new Map<Spec, number>()]));
  const specs = snapshot.specs.filter(
    (spec) => wanted(spec) && !snapshot.settings.conventions.tablesOfContents.test(stemOf(spec.file)),
  );
  for (const { spec, inText } of seeds.length > 0 ? candidates(snapshot, seeds, specs) : []) {
    if ([...counts.values()].every(({ size }) => size >= BACKLINKS.parsed)) break;
    for (const { to } of linksOf(snapshot, spec, { only: inText }))
      counts.get(to)?.set(spec, (counts.get(to)?.get(spec) ?? 0) + 1);
  }
  return [...counts].flatMap(([seed, sources]) =>
    [...sources]
      .sort(([a, x], [b, y]) => y - x || byText(a.file, b.file))
      .slice(0, BACKLINKS.most)
      .map(([spec]) => ({ spec, seed })),
  );
}
