import querystring from "node:querystring";
import { remember } from "../../core/base/data.js";
import { LETTER } from "../../core/base/text.js";
import { wordsOf } from "./places.js";

/** A way to cite something by its number, such as `Requirement 1.2` or `US1`. */
export interface NumberedForm {
  /** Finds the citation. Its first group holds one number, or a list of them. */
  readonly cites: RegExp;
  /** What stands before the number where the thing is defined. */
  readonly label: RegExp;
  /** The stem of a file, or a heading, in which the number may stand alone. */
  readonly home?: RegExp;
  /** It means something only in the file that has it. */
  readonly isLocal?: boolean;
  /** What it cites is a requirement, which is known by this word in capitals and its number. */
  readonly requirement?: string;
  /** Each of the numbered criteria in it is a requirement of its own. */
  readonly byCriteria?: boolean;
}

/** The part of the conventions that says how one text cites a passage of another. */
export interface ReferenceForms {
  /** A team's own forms of ID. Each has one meaning in the whole project. */
  readonly ids: readonly RegExp[];
  readonly numbered: readonly NumberedForm[];
  /** Each finds a list of the names of headings, as its first group. */
  readonly named: readonly RegExp[];
  /** The word for a section, before its number. */
  readonly sectionWord: RegExp;
}

/** Something that a text names. With only a `target`, that is a whole file. */
export interface Reference {
  /** As a reader would recognise it. */
  readonly written: string;
  /** The file's path or the spec's ID. Without one, the nearest spec that defines the thing is meant. */
  readonly target?: string;
  readonly id?: string;
  readonly anchor?: string;
  readonly number?: string;
  readonly form?: NumberedForm;
}

const ID = String.raw`[A-Z][A-Z\d]{0,7}?(?:[-_][A-Z]{1,8}){0,2}[-_]?\d{1,6}(?:\.\d+|-\d{1,6}(?![a-zA-Z\d]))*[a-z]?`;
const PATH = String.raw`(?<![${LETTER}_./%-])[${LETTER}_./%-]{1,200}\.(?:md|markdown|mdx|adoc|asciidoc|feature|rst|ya?ml|json|sql|graphql|proto)(?![a-z\d])`;
const THROUGH = String.raw`\s*(?:[-–~〜]|\.\.\.?|\bto\b|\bthrough\b|から)\s*`;
const MOST_IN_RANGE = 30;

function countUp(first: number, last: number): number[] {
  const length = last > first && last - first < MOST_IN_RANGE ? last - first + 1 : 0;
  return length > 0 ? Array.from({ length }, (_, step) => first + step) : [first, last];
}

const NUMBER_OR_RANGE = new RegExp(String.raw`((?:\d+\.)*)(\d+)(?:${THROUGH}\1?(\d+)(?!\.?\d))?|\b[IVX]+\b`, "g");

/** `1.2, 3.1-3.3` → 1.2, 3.1, 3.2, 3.3. `US1/AC2` is 1.2 too. */
function numbersIn(list: string): string[] {
  const plain = list.replaceAll("#", "").replace(/\s*[/-]\s*A[CS]-?(?=\d)/gi, ".");
  return [...plain.matchAll(NUMBER_OR_RANGE)].flatMap(([whole, stem, first, last]) =>
    first === undefined
      ? whole
      : (last ? countUp(Number(first), Number(last)) : [Number(first)]).map((n) => `${stem}${n}`),
  );
}

/**
 * Each takes the references of one form out of a text, so that a later one cannot read the same words again. A slow
 * pattern is tried only on a text that has what it `needs`.
 */
type Reader = readonly [pattern: RegExp, read: (match: RegExpMatchArray) => Reference[], needs?: RegExp];

function anchored([, target, anchor]: RegExpMatchArray): Reference[] {
  const decoded = (text = "") => querystring.unescape(text.trim());
  return [{ written: `${target ?? ""}#${decoded(anchor)}`, target: decoded(target), anchor: decoded(anchor) }];
}

function readersOf({ ids, numbered, named, sectionWord }: ReferenceForms): Reader[] {
  const pattern = (source: string, flags = "gu") => new RegExp(source, flags);
  const [section, spec] = [String.raw`(?:${sectionWord.source})\s*(\d+(?:\.\d+)*)`, `(${PATH}|\\b${ID})`];
  const inSpec = (written: string, target = "", number = "") => [{ written, target, number }];
  return [
    [/[a-z][a-z\d+.-]{1,20}:\/\/\S+/gi, () => [], /:\/\//],
    [
      pattern(String.raw`(?<=\[(?:Source|Ref|出典):[^\]\n]{0,300})(${PATH})\x60?\s?#([^\]\n,;#\x60]+)`),
      anchored,
      /\[(?:Source|Ref|出典):/,
    ],
    [pattern(String.raw`(${PATH})#([^\s\])>\x60"',;、。]+)`), anchored, /[a-z]#/],
    [/\[\[(?!file:)([^[\]|#\n]{1,200})#([^[\]|\n]{1,200})/g, anchored],
    [/\]\(()#([^\s)]+)\)/g, anchored],
    [
      pattern(String.raw`${section}\s+(?:of|in)\s+[\x60[]?${spec}`),
      ([all, number, target]) => inSpec(all, target, number),
      /\d\s+(?:of|in)\s/,
    ],
    [
      pattern(String.raw`${spec}[\x60)]?[\s,(の]{0,3}(?:${section}|第?(\d+(?:\.\d+)*)\s?[章節])`),
      ([all, target, a, b]) => inSpec(all, target, a ?? b),
      pattern(String.raw`${section}|\d\s?[章節]`, "u"),
    ],
    [/§\s*(\d+(?:\.\d+)*)/g, ([all, number]) => inSpec(all, "", number)],
    [pattern(PATH), ([target]) => [{ written: target, target }], /\.[a-z]{2}/],
    ...ids.map((own): Reader => [own, ([id]) => (id ? [{ written: id, id }] : [])]),
    ...named.map(
      (cites): Reader => [
        cites,
        ([, names = ""]) => names.split(/[,、]/).map((name) => ({ written: wordsOf(name), anchor: wordsOf(name) })),
      ],
    ),
    ...numbered.map(
      (form): Reader => [
        form.cites,
        ([all, list = ""]) => {
          const [numbers, word] = [numbersIn(list), all.slice(0, all.lastIndexOf(list)).replace(/[*_]/g, "")];
          return numbers.map((number) => ({ written: numbers.length > 1 ? word + number : all, number, form }));
        },
      ],
    ),
    // A list that gives its prefix once, as in "FR-001, 002". The zero tells an ID from any other number.
    [
      /\b([A-Z]{1,8}(?:-[A-Z]{1,8}){0,2}-)(0\d+[a-z]?(?:[,、] ?0\d+[a-z]?)+)(?![\w.-]*\w)/g,
      ([, prefix, list = ""]) => list.split(/[,、] ?/).map((end) => ({ written: prefix + end, id: prefix + end })),
      /\d[a-z]?[,、] ?0/,
    ],
    // The same with slashes, as in FR-001/002 and FR-004a/b.
    [
      /\b([A-Z]{1,8}(?:-[A-Z]{1,8}){0,2}-)(\d+)([a-z]?)((?:\/(?:\d+[a-z]?|[a-z]))+)(?![\w/.-]*\w)/g,
      ([, prefix, first, letter, rest = ""]) =>
        [`${first}${letter}`, ...rest.slice(1).split("/")]
          .map((end) => `${prefix}${/\d/.test(end) ? "" : first}${end}`)
          .map((id) => ({ written: id, id })),
      /\d[a-z]?\//,
    ],
    [
      pattern(String.raw`\b([A-Z]{1,8}-?)(\d+)${THROUGH}\1(\d+)\b`),
      ([, prefix, first = "", last]) =>
        countUp(Number(first), Number(last))
          .map((number) => `${prefix}${`${number}`.padStart(first.length, "0")}`)
          .map((id) => ({ written: id, id })),
    ],
    [
      pattern(String.raw`(?<![A-Za-z\d-])(?:${ID}|[A-Za-z]{2,8}-\d{1,6}[a-z]?)(?![A-Za-z\d])`),
      ([id]) => [{ written: id, id }],
    ],
  ];
}

const readers = new WeakMap<ReferenceForms, Reader[]>();

/** Each thing that a text names, once. */
export function referencesIn(text: string, forms: ReferenceForms): Reference[] {
  const found = new Map<string, Reference>();
  let rest = text.normalize("NFKC").replace(/\\(?=[._[\]#*-])/g, "");
  for (const [pattern, read, needs] of remember(readers, forms, () => readersOf(forms))) {
    if (needs?.test(rest) === false || rest.search(pattern) < 0) continue;
    rest = rest.replace(pattern, (...given) => {
      // The groups end where the place of the match follows.
      const match = given.slice(0, given.findIndex(Number.isInteger)) as RegExpMatchArray;
      for (const reference of read(match)) found.set(reference.written, reference);
      return " ";
    });
  }
  return [...found.values()];
}

const SPEC_PATH = /\[(?:Source|Ref|出典):|(?<![\w./-])[\w./-]{1,200}\.md\b/g;

/** A text less the references that would pass for words: each task has "Requirements", and a path is not its subject. */
export function withoutReferences(text: string, { numbered }: ReferenceForms): string {
  return numbered.reduce((rest, { cites }) => rest.replace(cites, " "), text.normalize("NFKC").replace(SPEC_PATH, " "));
}

export const isOwnId = (id: string, { ids }: Pick<ReferenceForms, "ids">): boolean =>
  ids.some((own) => id.match(own)?.includes(id));
