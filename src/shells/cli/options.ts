import { mapValues, own } from "../../core/base/data.js";
import type { WorkOption, WorkOptionName } from "../../project/work-options.js";
import { CONTEXT_NAMES, spelt, WORK_OPTIONS } from "../../project/work-options.js";
import type { Provider } from "../../prompt/providers/to-request.js";

export interface OptionSpec {
  readonly about: string;
  /** What the help calls its value. A flag has none. */
  readonly value?: string;
  /** `count` is a whole number. `list` may be repeated, and `words` may also be separated by commas. */
  readonly kind?: "count" | "list" | "words";
  readonly choices?: readonly string[];
  /** The heading that the help lists it under. With `false` it is not listed. */
  readonly group?: string | false;
}

/** By name. A command sees `max-tokens` as `maxTokens`. */
export type Options = Readonly<Record<string, OptionSpec>>;

export const COMMON_OPTIONS: Options = {
  config: { value: "FILE", about: "the config (default: the nearest iori_spec_config.yaml)" },
  "no-config": { about: "use no config, and run nothing of the project's" },
  root: { value: "FOLDER", about: "the project root" },
  format: { value: "NAME", about: "the form of the result; every command has json" },
  output: { value: "FILE", about: "write the result to a file" },
  quiet: { about: "print no warnings" },
  verbose: { about: "say which config and which rule decided, and show a plugin's stack" },
  version: { about: "show the version" },
  help: { about: "show this help" },
};

export const STORE_OPTIONS: Options = {
  store: { value: "URL", about: "a store of presets: file:FOLDER or redis://HOST" },
};

const KIND_OF_FLAG = {
  count: "count",
  positive: "count",
  texts: "list",
  list: "list",
  files: "list",
  words: "words",
} as const;

/** The flags for some of the options of a piece of work. */
export function workFlags(...names: readonly WorkOptionName[]): Options {
  const flags = names.map((name) => {
    const { kind, value, about, choices }: WorkOption = WORK_OPTIONS[name];
    return [spelt(name, "-"), { value, about, choices, kind: own<OptionSpec["kind"]>(KIND_OF_FLAG, kind) }];
  });
  return Object.fromEntries(flags);
}

export const grouped = (group: string, options: Options): Options =>
  mapValues(options, (option) => ({ group, ...option }));

const PROVIDERS: readonly Provider[] = ["openai", "openai-responses", "anthropic", "gemini", "ollama"];
export const PROMPT_FORMATS = ["markdown", "json", ...PROVIDERS, "ai-sdk"];

export const MODEL = { value: "NAME", about: "the model, for --via or a provider's request" };

/** The two ways to reach the user's model. */
export const MODEL_COMMAND: Options = {
  run: { value: "COMMAND", about: "a command that reads a prompt on standard input and prints the reply" },
  via: {
    value: "CLIENT",
    choices: ["claude", "codex", "gemini", "copilot"],
    about: "instead of --run, use claude, codex, gemini or copilot with no access to the project",
  },
};

/** How a command of the user's is run, to ask their model. */
export const RUN_OPTIONS: Options = {
  send: {
    value: "FORMAT",
    choices: PROMPT_FORMATS,
    about: "what your command reads: plain text (default), json, or a provider's request",
  },
  model: MODEL,
  timeout: {
    value: "SECONDS",
    kind: "count",
    about: "how long to wait for each reply (default: 600 for a review or an audit, else 60)",
  },
};

/** What ranks the passages, beside their words. */
export const RANKER_OPTIONS: Options = {
  assist: {
    value: "COMMAND",
    about: "let your model help to find the passages: it reads a prompt and prints the reply",
  },
  ranker: { value: "NAME", about: "a plugin that scores the passages (default: the config's, if any)" },
  ...RUN_OPTIONS,
};

const SIZE = "Size";

/** How a context is gathered from seeds. */
export const CONTEXT_OPTIONS: Options = {
  ...grouped("What else comes", workFlags(...CONTEXT_NAMES)),
  ...grouped("The work", workFlags("next", "task", "query", "diff", "base", "noGuess")),
  "max-tokens": {
    value: "N",
    kind: "count",
    group: SIZE,
    about: "a rough budget, which takes four bytes as one token",
  },
  radius: { value: "N", kind: "count", group: false, about: "the same as --depth" },
  ...grouped("Help with the search", { ...workFlags("terms"), ...RANKER_OPTIONS }),
};

/** What a prompt says. */
export const WORDING_OPTIONS: Options = {
  preset: { value: "NAME", about: "the preset (default: the config's choice, else by the kind of work)" },
  language: { value: "TAG", about: "the language of the instructions, such as en or ja" },
  "extra-instruction": { value: "TEXT", about: "text to end the prompt with" },
  input: { value: "NAME=VALUE", kind: "list", about: "an input of the preset; NAME=@FILE reads a file" },
  inputs: { value: "FILE", about: "inputs from a JSON or YAML file" },
  history: { value: "FILE|-", about: "the conversation so far: a JSON or YAML list of { role, content }" },
  "offset-unit": {
    value: "UNIT",
    choices: ["codepoint", "utf16", "utf8"],
    about: "what offsets count: codepoint (default), utf16 or utf8",
  },
  now: { value: "TIME", about: "the time that templates see, in ISO 8601" },
  model: MODEL,
};

/** How a prompt is made of a context. */
export const PROMPT_OPTIONS: Options = {
  ...CONTEXT_OPTIONS,
  "max-tokens": { value: "N", kind: "count", group: SIZE, about: "the most tokens that the whole prompt may have" },
  context: {
    value: "FILE",
    group: "The work",
    about: "use the JSON that the command context wrote, instead of gathering passages",
  },
  ...grouped("The wording and the request", { ...WORDING_OPTIONS, ...STORE_OPTIONS }),
};
