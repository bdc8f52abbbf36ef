// A diff that is too large for one prompt, in parts.

import type { Diff, FileChange } from "../../core/diff/diff.js";
import { splitDiff } from "../../core/diff/diff.js";

type Count = (text: string) => number;

/** Puts texts together in their order, as many as fit. */
function packed(texts: readonly string[], most: number, count: Count): string[][] {
  const groups: string[][] = [];
  let used = 0;
  for (const text of texts) {
    const size = count(text) + 1;
    if (groups.length === 0 || used + size > most) {
      groups.push([]);
      used = 0;
    }
    groups.at(-1)?.push(text);
    used += size;
  }
  return groups;
}

/** A long hunk as several, each with a true header. */
function cutHunk(hunk: string, most: number, count: Count): string[] {
  const [head = "", ...rows] = hunk.split("\n");
  const [, from, to, inside] = /^@@ -(\d+)\S* \+(\d+)\S* @@(.*)/.exec(head) ?? [];
  if (inside === undefined || count(hunk) <= most) return [hunk];
  let [old, now] = [Number(from), Number(to)];
  return packed(rows, most - count(head), count).map((some) => {
    const [olds, news] = [/^[^+\\]|^$/, /^[^-\\]|^$/].map((side) => some.filter((row) => side.test(row)).length) as [
      number,
      number,
    ];
    const header = `@@ -${old},${olds} +${now},${news} @@${inside}`;
    [old, now] = [old + olds, now + news];
    return [header, ...some].join("\n");
  });
}

function cutFile({ text }: FileChange, most: number, count: Count): string[] {
  if (count(text) <= most) return [text];
  const [head = "", ...hunks] = text.split(/\n(?=@@)/);
  const room = most - count(head);
  const pieces = hunks.flatMap((hunk) => cutHunk(hunk, room, count));
  return packed(pieces, room, count).map((some) => [head, ...some].join("\n"));
}

/** Whole files where they fit in so many tokens, and else runs of one file's lines. Each is a diff of its own. */
export function partsOf({ header, files }: Diff, most: number, count: Count): Diff[] {
  const pieces = files.flatMap((change) => cutFile(change, most, count));
  return packed(header ? [header, ...pieces] : pieces, most, count)
    .map((some) => splitDiff(some.join("\n")))
    .filter((part) => part.files.length > 0);
}
