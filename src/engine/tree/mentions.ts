import { remember, toList } from "../../core/base/data.js";
import { LETTER } from "../../core/base/text.js";
import { documentOf } from "../documents/document.js";
import { scalarOf } from "../documents/front-matter.js";
import type { Spec } from "../documents/spec.js";
import { perSnapshot, type Snapshot } from "./snapshot.js";
import { resolveTarget, sole } from "./targets.js";

const WORD = new RegExp(`[${LETTER}_./:-]{1,1000}`, "gu");
const URL_IN_PROSE = /(?:[a-z][a-z\d+.-]{1,20}:\/\/|\bwww\.)[!-~]*/gi;

/** A plain word is too often there by chance, unless the spec says that it is its ID. */
export const canBeMentioned = ({ meta }: Spec, name: string): boolean => /\d/.test(name) || scalarOf(meta.id) === name;

/** The specs that one word of prose names, by path or by ID. */
function namedBy(snapshot: Snapshot, from: Spec, word: string): readonly Spec[] {
  if (word.length > 300) return [];
  // Japanese sets no space around a name, so each run of ASCII is tried too.
  const path = /^.*\.md(?![a-z\d])/i.exec(word)?.[0];
  if (path)
    return toList(resolveTarget(snapshot, from, path) ?? resolveTarget(snapshot, from, `${/[\w./-]*$/.exec(path)}`));
  return (word.match(/[\w./-]+/g) ?? [])
    .map((name) => name.replace(/[._/-]+$|^_+/g, ""))
    .flatMap((whole) => (snapshot.withId(whole).length > 0 ? whole : whole.split("/")))
    .flatMap((name) => {
      const spec = /[a-z]/i.test(name) ? sole(snapshot.withId(name)) : undefined;
      return spec && canBeMentioned(spec, name) ? spec : [];
    });
}

/** Finds the IDs that are no single ASCII word, such as `要件-12`, in one pass however many there are. */
function unspacedFinder({ specs }: Snapshot): (prose: string) => Spec[] {
  const unspaced = specs.filter(({ id, meta }) => /[^\w./-]/.test(id) && (scalarOf(meta.id) === id || /\d/.test(id)));
  const byId = new Map(unspaced.map((spec) => [spec.id, spec]));
  const lengths = new Map<string | undefined, Set<number>>();
  for (const { id } of unspaced) remember(lengths, id[0], () => new Set()).add(id.length);
  return (prose) => {
    const found = new Set<Spec>();
    const partsDigits = (at: number) => /^\d\d/.test(prose.slice(at - 1, at + 1));
    for (let at = 0; at < prose.length && byId.size > 0; at++) {
      for (const length of lengths.get(prose[at]) ?? []) {
        const spec = byId.get(prose.slice(at, at + length));
        if (spec && !(at > 0 && partsDigits(at)) && !/\d/.test(prose[at + length] ?? "")) found.add(spec);
      }
    }
    return [...found];
  };
}

const unspacedFinderOf = perSnapshot(unspacedFinder);
const claimedIdsOf = perSnapshot(({ specs }) => new Set(specs.map(({ meta }) => scalarOf(meta.id))));

/** The specs that prose names, once for each time. With `only`, just in the blocks that match it. */
export function specsMentionedIn(snapshot: Snapshot, from: Spec, only?: RegExp): Spec[] {
  const blocks = documentOf(from)
    .prose.filter((block) => only?.test(block) ?? true)
    .join("\n");
  const prose = /:\/\/|www\./i.test(blocks) ? blocks.replace(URL_IN_PROSE, " ") : blocks;
  const claimed = claimedIdsOf(snapshot);
  const [found, known] = [[] as Spec[], new Map<string, readonly Spec[]>()];
  for (const word of prose.match(WORD) ?? []) {
    // Most words are letters alone.
    if (/^[A-Za-z]+$/.test(word) && !claimed.has(word)) continue;
    found.push(...remember(known, word, () => namedBy(snapshot, from, word)));
  }
  return [...found, ...unspacedFinderOf(snapshot)(prose)];
}
