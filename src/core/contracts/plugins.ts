// What a pack may give beside presets.

import type { Work } from "./context.js";
import type { OutlineTask } from "./toolkit.js";

/** The structure of a file. Its text stays as it is, so each line that a prompt shows is the file's own. */
export interface Outline {
  /**
   * What the file is about. The default is its name.
   * @example "Signing in"
   */
  readonly title?: string;
  /**
   * What seeds and other specs may call it. The default is its name.
   * @example "SRS-LOGIN"
   */
  readonly id?: string;
  /**
   * The lines at which its parts start, counted from 1. A part ends at the next whose `level`, from 1 to 6, is no deeper.
   * @example [{ line: 4, level: 2, text: "GET /pets" }]
   */
  readonly headings: readonly { readonly line: number; readonly level: number; readonly text: string }[];
  /**
   * The other files that it refers to, each by a path from this one or by an ID.
   * @example [{ line: 9, target: "../glossary.md#locker" }]
   */
  readonly links?: readonly { readonly line: number; readonly target: string }[];
  /**
   * Its tasks, for a format that lists some.
   * @example [{ line: 3, end_line: 8, label: "7", text: "Oil the hinge", done: false }]
   */
  readonly tasks?: readonly OutlineTask[];
}

/** Teaches a format. The files that it takes become specs. */
export interface Reader {
  /**
   * What messages call it.
   * @example "gherkin"
   */
  readonly name: string;
  /**
   * Globs of the files to try it on. One with no `/` is a name at any depth. It goes before a built-in reader.
   * @example ["*.feature"]
   */
  readonly files: string | readonly string[];
  /**
   * Gives a file's structure, or `undefined` for one that is not its kind. The text has LF, no BOM, and its secrets
   * masked, and `file` is the path from the project root. If this throws, that file alone is left out.
   * @example (text) => ({ headings: text.split("\n").flatMap((row, at) => (row.startsWith("== ") ? [{ line: at + 1, level: 2, text: row.slice(3) }] : [])) })
   */
  read(text: string, file: string): Outline | undefined;
}

/** Counts tokens as some model does, for budgets. */
export interface Tokenizer {
  /**
   * What `prompt.tokenizer` calls it.
   * @example "acme-large"
   */
  readonly name: string;
  /**
   * How many tokens a text has. It is called often, and must be synchronous.
   * @example (text) => Math.ceil(text.length / 3)
   */
  count(text: string): number;
}

/** The work, as a ranker sees it. */
export interface RankedWork {
  readonly kind: Work["kind"];
  /** The task, the question or the diff, with its secrets masked. */
  readonly text: string;
}

/** A passage of a spec or of code, as a ranker sees it. */
export interface RankedPassage {
  readonly file: string;
  readonly start_line: number;
  readonly end_line: number;
  /** The headings or the blocks that it is under, and its own heading. */
  readonly trail: readonly string[];
  /** With its secrets masked. */
  readonly text: string;
  /** By words alone, from 0 to 1. What the work cites has 1. */
  readonly score: number;
}

/** Helps to find what the work means. If it throws, is late or gives nonsense, the ranking by words stands. */
export interface Ranker {
  /**
   * What `--ranker` and `prompt.context.ranker` call it.
   * @example "acme-embeddings"
   */
  readonly name: string;
  /**
   * Gives more words to search for. `languages` are those of the specs, and `signal` fires when the time is up.
   * @example async ({ work }) => (/undo/.test(work.text) ? ["rollback"] : [])
   */
  terms?(asked: {
    work: RankedWork;
    languages: readonly string[];
    signal: AbortSignal;
  }): Promise<readonly string[]> | readonly string[];
  /**
   * Gives a new score from 0 to 1 for each passage, in their order, which is the best first. Passages that it is not
   * shown rank below those that it is.
   * @example async ({ passages }) => passages.map(({ file, score }) => (file.startsWith("drafts/") ? 0 : score))
   */
  score?(asked: {
    work: RankedWork;
    passages: readonly RankedPassage[];
    signal: AbortSignal;
  }): Promise<readonly number[]> | readonly number[];
  /**
   * How many passages `score` sees. The default is 120, and `Infinity` is every passage of the project.
   * @example Infinity
   */
  readonly limit?: number;
}

export const isRanker = ({ terms, score, limit = 1 }: Readonly<Record<string, unknown>>): boolean =>
  [terms, score].some((each) => each !== undefined) &&
  [terms, score].every((each) => each === undefined || typeof each === "function") &&
  typeof limit === "number" &&
  limit >= 1;

/** A part of a pack, with the plugin that gave it. */
export type Plugged<Part> = { readonly part: Part; readonly plugin: string };
