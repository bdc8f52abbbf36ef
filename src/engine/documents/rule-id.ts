import { memoized } from "../../core/base/data.js";

const NOTE = /[([【]([^()[\]【】]*)[)\]】]/g;
const NUMBERING = /^[^\p{L}\p{N}]*(?:\d+(?:[.-]\d+)*(?:[.):、]|\s)|[IVX]+\.\s|第\d+[章節条])/u;

const snakeCase = (text: string) =>
  (
    text
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []
  ).join("_");

/** Most headings are words of ASCII with no note and no numbering. */
const PLAIN = /^(?:#+ )?(?![IVX]+\.)[A-Za-z][\w !"&*+,./:;?`-]{0,400}$/;

function nameOfSection(heading: string): string {
  if (PLAIN.test(heading)) return (heading.toLowerCase().match(/[a-z\d]+/g) as string[]).join("_");
  // NFKC turns full-width brackets, digits and letters into ASCII.
  const plain = heading
    .slice(0, 500)
    .normalize("NFKC")
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/<[^<>]*>|\{#[^{}]*\}/g, "");
  const bare = plain.replace(NOTE, " ").replace(NUMBERING, "");
  const notes = [...plain.matchAll(NOTE)].map(([, note]) => note as string);
  const asciiNote = /[A-Za-z]/.test(bare)
    ? undefined
    : notes.find((note) => /^[ -~]+$/.test(note) && /[A-Za-z]/.test(note));
  return snakeCase(asciiNote ?? bare) || snakeCase(plain) || "section";
}

/** A section's name from its heading: `11. Acceptance Criteria（受け入れ条件）` → `acceptance_criteria`. */
export const ruleIdOf: (heading: string) => string = memoized(5000, nameOfSection);
