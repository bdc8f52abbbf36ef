// Where a text cites requirements. It reads lines, so it serves code as well as specs.

import { memoized } from "../../core/base/data.js";
import { idKey, slugKey, stemOf } from "../../core/base/names.js";
import { type Reference, referencesIn } from "../documents/references.js";
import type { Conventions } from "../toolkits/merge.js";
import { plainNumber, type Requirement } from "./read-requirements.js";

const keysOfId = memoized(10_000, (whole): readonly string[] => {
  const forms = [whole, whole.replace(/(?<=\d)(?:[.-]\d+)*[a-z]?$/, "")];
  return /\d/.test(whole)
    ? [...new Set([...forms, ...forms.map((each) => each.replace(/^[A-Z]+-(?=[A-Z])/, ""))].map(idKey))]
    : [];
});

/** What a reference is matched by, the likeliest first: `T-FR-003-2` may be one ID, or may hold `FR-003`. */
export function referenceKeys({ id, target, anchor, number, form }: Reference): readonly string[] {
  if (form) return form.requirement && number ? [`${form.requirement}${plainNumber(number)}`] : [];
  if (anchor && !/^[A-Z]+-?\d+$/i.test(anchor)) return [`#${slugKey(anchor.replace(/^requirement[:-]\s*/i, ""))}`];
  // A design's tables often shorten "Requirement 6.1" so.
  if (id && /^R\d+\.\d+$/.test(id)) return [id, idKey(id)];
  return keysOfId(id ?? anchor ?? (number === undefined ? stemOf(target ?? "") : ""));
}

/** A reference that may be to a requirement, with the line that has it, counted from 1. */
export interface Mention {
  readonly keys: readonly string[];
  readonly line: number;
  readonly written: string;
  /** The text of that line. */
  readonly row: string;
}

/** `hint` finds the few lines that are worth reading for references. */
export function mentionsIn(text: string, hint: RegExp, conventions: Conventions): Mention[] {
  const mentions: Mention[] = [];
  let [line, lineStart] = [1, 0];
  hint.lastIndex = 0;
  for (let found = hint.exec(text); found; found = hint.exec(text)) {
    let end = text.indexOf("\n", lineStart);
    for (; end >= 0 && end < found.index; end = text.indexOf("\n", lineStart)) [line, lineStart] = [line + 1, end + 1];
    const row = text.slice(lineStart, end < 0 ? undefined : end).slice(0, 2000);
    // The name of a test may hold an ID, as `test_fr_001_expiry` and `TestFR001` do.
    const spelt = row.replace(
      /(?:(?<=[a-z\d])_|(?<=[Tt]est))([a-z]{2,5}(?=_?\d)|[A-Z]{2,5})_?(\d{1,4})(?!\d)_?/g,
      (_, word, digits) => ` ${word.toUpperCase()}-${digits} `,
    );
    for (const reference of referencesIn(spelt, conventions)) {
      const keys = referenceKeys(reference);
      if (keys.length > 0) mentions.push({ keys, line, row, written: reference.written });
    }
    if (end < 0) break;
    hint.lastIndex = end;
  }
  return mentions;
}

/** A pattern for `mentionsIn` that finds any way to cite these. */
export function hintFor(requirements: readonly Requirement[], { ids, numbered: forms }: Conventions): RegExp {
  const keys = new Set(requirements.flatMap((each) => each.keys));
  const words = new Set([...keys].map((key) => /^[#A-Z]*/.exec(key)?.[0]));
  const prefixes = new Set(
    requirements.flatMap(({ id, keys: [key = ""] }) =>
      /^[a-z]/.test(key) ? (/^[A-Z]\d+[A-Z]+|^[A-Za-z]+/.exec(id) ?? []) : [],
    ),
  );
  const sources = [
    ...ids.map(({ source }) => source),
    ...Array.from(prefixes, (prefix) => `${prefix}[A-Z_-]{0,20}\\d`),
    ...forms.flatMap(({ cites, requirement }) => (requirement && words.has(requirement) ? cites.source : [])),
    ...(words.has("R") ? [String.raw`\bR\d+\.\d`] : []),
    ...([...keys].some((key) => key[0] === "#") ? ["requirement[:-]"] : []),
  ];
  return new RegExp(sources.join("|") || "(?!)", "gi");
}

/** A pattern for `mentionsIn` that finds whatever may cite a requirement, with none of them known. */
export function anyCitation({ ids, numbered }: Conventions): RegExp {
  const forms = [...ids, ...numbered.flatMap(({ cites, requirement }) => (requirement ? cites : []))].map(
    ({ source }) => source,
  );
  return new RegExp(
    [...forms, String.raw`(?:N?FR|REQ|SC|SRS)[A-Z_-]{0,12}\d|\bR\d+\.\d|\b[A-Z]{2,8}-\d\d|requirement[:-]`].join("|"),
    "gi",
  );
}
