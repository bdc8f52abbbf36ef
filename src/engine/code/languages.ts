// What the outline needs to know of each language: how it writes comments and strings, and which words start a definition.
import { wordList } from "../../core/base/text.js";

export interface Language {
  /** Finds each comment, as its first group, and each string. */
  readonly lexer: RegExp;
  /** Indentation is part of the meaning, as in Python. */
  readonly isIndented?: boolean;
  /** Another file's definition must be imported by name, or be used as a member. */
  readonly importsByName?: boolean;
  /** The keywords that stand before the name of a type, a function or a value. */
  readonly types: readonly string[];
  readonly functions: readonly string[];
  readonly values: readonly string[];
  /** How a member looks that has no keyword: `int size()` is typed, `size() {` a method, and `size: 5` a key of a config file. */
  readonly members?: "typed" | "method" | "key";
}

const quoted = (mark: string, stop = "\\n") =>
  String.raw`${mark}[^${mark}\\${stop}]*(?:\\[^][^${mark}\\${stop}]*)*${mark}`;

const SLASHES = String.raw`//[^\n]*|/\*[^]*?(?:\*/|$)`;
const HASH = String.raw`#(?<!\S#)[^\n]*`;
const MARKUP = "<!--[^]*?-->";
const [DOUBLE, SINGLE] = [quoted('"'), quoted("'")];
/** An apostrophe after a letter is part of some text, as in JSX or YAML. */
const WORD_SINGLE = `(?<!\\w)${SINGLE}`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'`;
const TRIPLE = `"""[^]*?"""|'''[^]*?'''`;
/** A string that is a statement of its own is a docstring. */
const DOCSTRING = ['"""', "'''"]
  .map((mark) => String.raw`${mark}(?<=(?:^|\n)[ \t]*${mark})(?<![=(,[{+%\\]\s*${mark})[^]*?${mark}`)
  .join("|");
const TEMPLATE = String.raw`\x60(?:[^\x60\\$]|\\[^]|\$(?!\{)|\$\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\x60`;
const REGEX = String.raw`/(?<=(?:[(,=:[!&|?;{]|\breturn|=>)\s{0,40}/)(?![*/> ])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/`;

function language(
  [comments, ...strings]: readonly string[],
  [types = "", functions = "", values = ""]: readonly string[],
  more?: Pick<Language, "isIndented" | "importsByName" | "members">,
): Language {
  const lexer = new RegExp([`(${comments})`, ...strings].join("|"), "g");
  const wordsOf = (list: string) => wordList(list).filter(Boolean);
  return { lexer, types: wordsOf(types), functions: wordsOf(functions), values: wordsOf(values), ...more };
}

const TYPED = { members: "typed" } as const;
const SCRIPT_WORDS = ["class interface enum type namespace module", "function", "const let var"];

/** By the endings of their files. */
const TABLE: Readonly<Record<string, Language>> = {
  "ts tsx mts cts js jsx mjs cjs": language([SLASHES, DOUBLE, WORD_SINGLE, TEMPLATE, REGEX], SCRIPT_WORDS, {
    members: "method",
    importsByName: true,
  }),
  "vue svelte astro": language([`${SLASHES}|${MARKUP}`, DOUBLE, WORD_SINGLE, TEMPLATE], SCRIPT_WORDS, {
    members: "method",
  }),
  "py pyi": language([`#[^\\n]*|${DOCSTRING}`, TRIPLE, DOUBLE, SINGLE], ["class type", "def"], {
    isIndented: true,
    importsByName: true,
  }),
  go: language([SLASHES, DOUBLE, CHARACTER, "`[^`]*`"], ["type", "func", "const var"]),
  rs: language(
    [SLASHES, '\\br(#*)"[^]*?"\\2', quoted('"', ""), CHARACTER],
    ["struct enum union trait type mod impl", "fn macro_rules!", "const static"],
  ),
  "java groovy": language([SLASHES, TRIPLE, DOUBLE, SINGLE], ["class interface @interface enum record", "def"], TYPED),
  "kt kts scala": language(
    [SLASHES, TRIPLE, DOUBLE, CHARACTER],
    ["class interface object typealias trait", "fun def", "val var"],
  ),
  cs: language(
    [SLASHES, '"""[^]*?"""', '@\\$?"[^"]*(?:""[^"]*)*"', DOUBLE, CHARACTER],
    ["class interface struct enum record namespace"],
    TYPED,
  ),
  swift: language(
    [SLASHES, TRIPLE, DOUBLE],
    ["class struct enum protocol extension actor typealias", "func", "let var"],
  ),
  dart: language([SLASHES, TRIPLE, `\\br'[^'\\n]*'`, DOUBLE, SINGLE], ["class enum mixin extension typedef"], TYPED),
  "rb rake": language(
    [`${HASH}|(?<![^\\n])=begin[^]*?\\n=end`, "<<[~-]['\"]?([A-Z_]+)[^]*?\\n *\\2\\b", DOUBLE, WORD_SINGLE, REGEX],
    ["class module", "def"],
  ),
  php: language(
    [`${SLASHES}|#(?!\\[)[^\\n]*`, quoted('"', ""), WORD_SINGLE],
    ["class interface trait enum", "function", "const"],
  ),
  "c h cc cpp cxx hh hpp m mm": language(
    [SLASHES, DOUBLE, CHARACTER],
    ["class struct enum union namespace", "", "#define"],
    TYPED,
  ),
  "json jsonc json5 arb": language([SLASHES, DOUBLE], [], { members: "key" }),
  "yaml yml": language([HASH, DOUBLE, WORD_SINGLE], [], { members: "key", isIndented: true }),
  "toml ini cfg conf properties env": language([HASH, DOUBLE, WORD_SINGLE], [], { members: "key" }),
  "sql lua hs": language([String.raw`--[^\n]*|/\*[^]*?\*/`, DOUBLE, SINGLE], ["", "function", "local"]),
  "css scss less": language([String.raw`/\*[^]*?\*/`, DOUBLE, SINGLE], []),
  "html htm xml svg md markdown mdx txt rst adoc": language([MARKUP], []),
};

const DEFAULT = language(
  [`//(?<!\\S//)[^\\n]*|/\\*(?=[\\s*])[^]*?\\*/|${HASH}`, DOUBLE, WORD_SINGLE],
  [
    "class interface struct enum trait type module defmodule model message service",
    "function def defp fn func fun sub proc",
    "const let var val",
  ],
);

const BY_ENDING = new Map(
  Object.entries(TABLE).flatMap(([endings, each]) => wordList(endings).map((ending) => [ending, each] as const)),
);

export const languageOf = (file: string): Language =>
  BY_ENDING.get(file.slice(file.lastIndexOf(".") + 1).toLowerCase()) ?? DEFAULT;

const lineBreaksOf = (text: string) => (text.includes("\n") ? text.replace(/[^\n]+/g, "") : "");

/** The text with no comments. Every line keeps its number. */
export const withoutComments = (text: string, { lexer }: Language): string =>
  text.replace(lexer, (found, comment) => (comment === undefined ? found : lineBreaksOf(found)));

/** The same, with each string emptied too. The last line of a long string starts with a dot, so it continues its statement. */
export const skeletonOf = (text: string, { lexer, members }: Language): string =>
  text.replace(lexer, (found, comment) => {
    const breaks = lineBreaksOf(found);
    if (comment !== undefined) return breaks;
    return breaks ? `"${breaks}."` : members === "key" && /^.[\w.-]+.$/.test(found) ? found : '""';
  });
