// What the page and the server say to each other.

/** All that the user has chosen, as typed. An empty text is no choice. The address holds it. */
export interface Choices {
  seeds: string[];
  query: string;
  terms: string;
  diff: string;
  base: string;
  /** The flag that brings code: `with-code` or `code-map`. */
  code: string;
  /** Not empty if no task is to be guessed for a diff. */
  noGuess?: string;
  preset: string;
  language: string;
  budget: string;
  inputs: Record<string, string>;
}

/** The choices, with what a tab needs beside the prompt. */
export interface Question extends Choices {
  request?: { provider: string; model: string };
  reply?: string;
  /** What to trace. Empty, it is the work. */
  trace?: string;
}

/** What there is to choose from. */
export interface Catalog {
  project: string;
  /** For an address that holds no choices. */
  start: Choices;
  /** Its seed is ours, and not the user's. */
  isSuggested: boolean;
  specs: { seed: string; title: string }[];
  tasks: { seed: string; text: string; done: boolean; feature: string }[];
  presets: { name: string; description: string; needsContext: boolean }[];
  providers: string[];
}

/** One input of a preset. */
export interface Field {
  name: string;
  description: string;
  required: boolean;
  /** The value that it has where it is left empty, as it would be typed. */
  standing: string;
  control: "choice" | "number" | "text" | "json";
  options: string[];
}

/** A text to show, and whether it is good news, where that is known. */
export interface Remark {
  ok?: boolean;
  text: string;
}

export interface Answer {
  /** Why there is no prompt, or why the one here is of the last presets that loaded. */
  errors: string[];
  warnings: string[];
  preset?: { name: string; description: string; languages: string[]; model: string; fields: Field[] };
  prompt?: {
    /** Markup, in which all of the project's text is escaped. */
    head: string;
    body: string;
    text: string;
    command: string;
    /** A task was guessed for the diff. */
    hasGuess: boolean;
    /** The budget that applied, or else the prompt's size. */
    budget: number;
    request?: Remark;
  };
  reply?: Remark;
  /** Markup where it is good news, and else why there is none. */
  trace?: Remark;
}
