// The options of a piece of work. The library's checks, the flags and the arguments of MCP all come from this table.

import type { DataMap, JsonSchema } from "../core/base/data.js";
import { present, toList } from "../core/base/data.js";
import { expectOption, isTexts, refuseSnakeCase } from "../core/schema/options.js";

/** What each kind of value must be, and how MCP asks for it. */
const KINDS = {
  flag: { must: "true or false", schema: { type: "boolean" }, fits: (value) => typeof value === "boolean" },
  count: {
    must: "a whole number",
    schema: { type: "integer", minimum: 0 },
    fits: (value) => Number.isInteger(value) && Number(value) >= 0,
  },
  positive: {
    must: "a whole number over 0",
    schema: { type: "integer", minimum: 1 },
    fits: (value) => Number.isInteger(value) && Number(value) > 0,
  },
  text: { must: "a text that is not empty", schema: { type: "string" }, fits: (value) => isTexts([value]) },
  diff: {
    must: "the text of a diff",
    schema: { type: "string" },
    fits: (value) => typeof value === "string" || value instanceof Uint8Array,
  },
  texts: {
    must: "a text, or a list of texts",
    schema: { type: "string" },
    fits: (value) => toList(value).every((each) => typeof each === "string"),
  },
  list: { must: "a list of texts", schema: {}, fits: isTexts },
  words: { must: "a list of texts", schema: {}, fits: (value) => value === null || isTexts(value) },
  files: { must: "a list", schema: {}, fits: Array.isArray },
} satisfies Record<string, { must: string; schema: JsonSchema; fits(value: unknown): boolean }>;

export interface WorkOption {
  readonly kind: keyof typeof KINDS;
  /** What the help calls its value, and what it says of it. */
  readonly value?: string;
  readonly about: string;
  readonly choices?: readonly string[];
  /** What an agent is told of it, over its kind's schema. With none, MCP does not offer it. */
  readonly forAgent?: JsonSchema & { readonly description: string };
  /** It says what the work is, so that no seed is needed. */
  readonly namesWork?: true;
}

export const WORK_OPTIONS = {
  next: {
    kind: "flag",
    namesWork: true,
    about: "take the next open task, of the seed or of the active feature",
    forAgent: { description: "Take the first open task of the seeds, or of the one feature that has any" },
  },
  task: {
    kind: "text",
    value: "TEXT",
    namesWork: true,
    about: "a task in your own words, for work that no list has",
    forAgent: { description: "A task in your own words, for work that no list of tasks has" },
  },
  query: {
    kind: "texts",
    value: "TEXT",
    namesWork: true,
    about: "a question to answer; beside a task or a diff, it steers the choice of passages",
    forAgent: { description: "A question. Beside seeds or a diff, it steers the choice of passages" },
  },
  terms: {
    kind: "texts",
    value: "WORDS",
    about: "words that the specs would use; they only steer the search",
    forAgent: {
      type: "array",
      items: { type: "string" },
      description:
        "Fill this with every query: 4 to 8 words that the specs would likely use and the query does not, in the specs' language, such as rollback for undo a release. They only steer the search",
    },
  },
  diff: {
    kind: "diff",
    value: "FILE|-",
    namesWork: true,
    about: "a diff, from a file or from standard input",
    forAgent: { description: "The output of git diff" },
  },
  base: {
    kind: "text",
    value: "REF",
    namesWork: true,
    about: "take as the diff all that has changed since you left this branch or commit",
    forAgent: {
      description:
        "Instead of diff: a branch or commit, such as main or HEAD. The change is all that differs from it, committed or not",
    },
  },
  noGuess: { kind: "flag", about: "for a diff that ticks no task, do not guess which one it does" },
  codeMap: {
    kind: "flag",
    about: "say only where the code is, for a model that can open files",
    forAgent: {
      description:
        "Also say where the source code that the work needs is, as file:lines, in a few hundred tokens. Use it if you can open files",
    },
  },
  withCode: {
    kind: "flag",
    about: "add the source code that the task, the question or the diff needs",
    forAgent: { description: "Also give that code itself. It takes about half of max_tokens" },
  },
  depth: {
    kind: "count",
    value: "N",
    about: "how many links to follow in a row (default: 1)",
    forAgent: { default: 1, description: "How many hops of links to follow" },
  },
  roles: {
    kind: "words",
    value: "A,B",
    about: "only add specs of these roles: req, if, data, test, task, arch, steer or other",
  },
  sections: {
    kind: "text",
    value: "WHICH",
    choices: ["all", "schema"],
    about: "all (default), or schema for those that an iori-spec section schema marks",
  },
  always: { kind: "list", value: "GLOB", about: "add these Markdown files" },
  attach: { kind: "files", value: "GLOB|-", about: "add code or a diff, which is never cut" },
  secrets: {
    kind: "text",
    value: "HOW",
    choices: ["redact", "fail", "allow"],
    about: "what to do with keys and passwords: redact (default), fail or allow",
  },
  in: { kind: "texts", value: "SEED", about: "only in this spec or folder" },
  likely: { kind: "flag", about: "also infer the code and tests of each requirement of the whole project" },
  limit: { kind: "positive", value: "N", about: "how many results (default: 10)" },
} as const satisfies Record<string, WorkOption>;

export type WorkOptionName = keyof typeof WORK_OPTIONS;

const ALL = Object.entries(WORK_OPTIONS) as [WorkOptionName, WorkOption][];

/** Those that `context` takes. */
export const CONTEXT_NAMES = ALL.map(([name]) => name).filter((name) => !["in", "limit", "likely"].includes(name));

export function checkedOptions<Options extends object>(options: Options): Options {
  refuseSnakeCase(options as DataMap, ["maxTokens", ...ALL.map(([name]) => name).filter((name) => /[A-Z]/.test(name))]);
  for (const [name, { kind, choices }] of ALL) {
    const value = (options as DataMap)[name];
    const must = choices?.join(", ").replace(/,(?= \w+$)/, " or") ?? KINDS[kind].must;
    expectOption(name, value, choices?.includes(value as string) ?? KINDS[kind].fits(value), must);
  }
  return options;
}

/** False where the context must come from a ContextBundle. */
export const namesWork = (seeds: readonly string[], options: object): boolean =>
  seeds.length > 0 || ALL.some(([name, option]) => option.namesWork && ((options as DataMap)[name] ?? false) !== false);

export const spelt = (name: string, mark: "-" | "_"): string =>
  name.replace(/[A-Z]/g, (letter) => mark + letter.toLowerCase());

/** The options among a shell's flags, or with `_` among the arguments of MCP. */
export const workOptionsIn = (given: object, mark?: "_"): DataMap =>
  present(Object.fromEntries(ALL.map(([name]) => [name, (given as DataMap)[mark ? spelt(name, mark) : name]])));

/** The properties of an MCP tool's arguments. */
export const AGENT_PROPERTIES: Readonly<Record<string, JsonSchema>> = Object.fromEntries(
  ALL.flatMap(([name, { kind, forAgent }]) =>
    forAgent ? [[spelt(name, "_"), { ...KINDS[kind].schema, ...forAgent }]] : [],
  ),
);
