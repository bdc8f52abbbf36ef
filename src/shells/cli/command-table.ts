import { prompt } from "./commands/prompt.js";
import {
  CONTEXT_OPTIONS,
  MODEL,
  MODEL_COMMAND,
  type Options,
  PROMPT_FORMATS,
  PROMPT_OPTIONS,
  RANKER_OPTIONS,
  RUN_OPTIONS,
  STORE_OPTIONS,
  WORDING_OPTIONS,
  workFlags,
} from "./options.js";
import type { Result, Shell } from "./shell.js";

export interface CommandSpec {
  readonly about: string;
  /** As the help shows them: `[optional]`, and `many...`. */
  readonly args?: string;
  /** Each without the name of the binary, unless it has a pipe. */
  readonly examples: readonly string[];
  /** The default first. */
  readonly formats?: readonly string[];
  readonly options?: Options;
  /** A command's code is loaded only when it runs. That of `prompt`, the main job, is there from the start. */
  load(): Promise<(shell: Shell<never>) => Promise<Result>>;
}

export const FORMATS = ["table", "json"];
const { context: _, ...REVIEW_OPTIONS } = PROMPT_OPTIONS;

const BY_HAND: Options = {
  "dry-run": { about: "say how many requirements, calls and tokens it would take" },
  print: { about: "print the next prompt, for your agent to answer" },
  reply: { value: "FILE|-", about: "record an answer to that prompt" },
};
const REASON: Options = { reason: { value: "TEXT", about: "why you accept it; the record keeps this" } };

export const COMMANDS: Readonly<Record<string, CommandSpec>> = {
  status: {
    about: "show each feature's tasks and verdicts, the worst first, and what to do next",
    args: "[FEATURE]",
    formats: ["text", "markdown", "html", "json"],
    examples: ["status", "status --base main --format markdown", "status --format html --output status.html"],
    options: {
      base: { value: "REF", about: "also say how the numbers differ from this branch or commit" },
      ...workFlags("secrets"),
    },
    load: async () => (await import("./commands/status.js")).status,
  },
  prompt: {
    about: "build a prompt for a spec, a task, a question or a diff",
    args: "[SEED...]",
    formats: PROMPT_FORMATS,
    examples: [
      "prompt IF-200 --max-tokens 8000",
      "prompt 'tasks.md#T003' --language ja",
      "prompt --next --with-code",
      "prompt --query 'how long is a code valid?'",
      "git diff | iori-prompt prompt --diff -",
      "prompt --format json < context.json",
    ],
    options: PROMPT_OPTIONS,
    load: async () => prompt,
  },
  context: {
    about: "gather the passages for a prompt, with no instructions; as JSON, this is a ContextBundle",
    args: "[SEED...]",
    formats: ["markdown", "json"],
    examples: ["context IF-200 --depth 2 --format json"],
    options: CONTEXT_OPTIONS,
    load: async () => (await import("./commands/context.js")).context,
  },
  explain: {
    about: "show what went into a prompt, what did not, and why",
    args: "[SEED...]",
    formats: ["table", "json", "html"],
    examples: ["explain IF-200 --max-tokens 8000", "explain IF-200 --format html --output explain.html"],
    options: PROMPT_OPTIONS,
    load: async () => (await import("./commands/explain.js")).explain,
  },
  review: {
    about: "have your model review a change against the specs, and check what it cites",
    args: "[TASK...]",
    formats: ["table", "json", "github", "sarif"],
    examples: ["review --base main --run llm", "review 'tasks.md#T003' --base HEAD --run llm --fail-on major"],
    options: {
      ...MODEL_COMMAND,
      "fail-on": {
        value: "SEVERITY",
        choices: ["blocker", "major", "minor"],
        about: "exit with 3 for a finding this severe: blocker (default), major or minor",
      },
      ...REVIEW_OPTIONS,
      "max-tokens": {
        value: "N",
        kind: "count",
        about: "the most tokens of each prompt (default: 32000); a larger diff goes in parts",
      },
      preset: { value: "NAME", about: "default.findings, or a preset that extends it" },
    },
    load: async () => (await import("./commands/review.js")).review,
  },
  audit: {
    about: "have your model or agent judge whether the code meets each requirement, or check the recorded verdicts",
    args: "[TARGET]",
    formats: ["table", "json", "github", "sarif", "html"],
    examples: [
      "audit --dry-run",
      "audit specs/001-pickup --run llm",
      "audit --base main --via claude",
      "audit --check",
      "audit 001-pickup#FR-003 --accept --reason 'tracked in PROJ-12'",
    ],
    options: {
      ...MODEL_COMMAND,
      ...BY_HAND,
      check: { about: "ask no model, and exit with 3 for a requirement that is broken, stale or never audited" },
      accept: { about: "confirm the stale verdicts, and let what is broken, unknown or never audited pass the check" },
      ...REASON,
      again: { about: "also ask about requirements whose verdicts are fresh" },
      jobs: { value: "N", kind: "count", about: "how many calls run side by side (default: 2)" },
      "fail-on": {
        value: "VERDICT",
        choices: ["broken", "unknown"],
        about: "exit with 3 for broken (default), or for unknown too",
      },
      ...workFlags("diff", "base", "secrets"),
      ...RUN_OPTIONS,
      ...WORDING_OPTIONS,
      "max-tokens": {
        value: "N",
        kind: "count",
        about: "the budget of each prompt (default: 9500, and more for a shared call)",
      },
      preset: { value: "NAME", about: "default.audit, or a preset that extends it" },
      ...STORE_OPTIONS,
    },
    load: async () => (await import("./commands/audit.js")).audit,
  },
  conflicts: {
    about: "find the earlier requirements that a feature overrides, or list the known overrides",
    args: "[FEATURE]",
    examples: [
      "conflicts",
      "conflicts specs/007-storage --via claude",
      "conflicts --base main --run llm",
      "conflicts specs/007-storage --accept --reason 'mail has moved'",
    ],
    options: {
      ...MODEL_COMMAND,
      ...BY_HAND,
      accept: { about: "settle the proposed overrides of a feature or a requirement" },
      reject: { about: "drop them for good" },
      ...REASON,
      ...workFlags("diff", "base", "secrets"),
      ...RUN_OPTIONS,
      ...WORDING_OPTIONS,
      "max-tokens": { value: "N", kind: "count", about: "the budget of each prompt" },
      preset: { value: "NAME", about: "default.conflicts, or a preset that extends it" },
      ...STORE_OPTIONS,
    },
    load: async () => (await import("./commands/conflicts.js")).conflicts,
  },
  preview: {
    about: "serve a page that shows the prompt, and follows your edits",
    args: "[SEED...]",
    examples: ["preview", "preview 'tasks.md#T003' --preset team.api --port 4100"],
    options: {
      port: { value: "N", kind: "count", about: "on 127.0.0.1 (default: any that is free)" },
      ...workFlags("next", "query", "terms", "base", "withCode", "codeMap"),
      preset: { value: "NAME", about: "the preset to start with" },
      language: { value: "TAG", about: "the language to start with" },
      "max-tokens": { value: "N", kind: "count", about: "the budget to start with (default: the same as for prompt)" },
      ...RANKER_OPTIONS,
      ...STORE_OPTIONS,
    },
    load: async () => (await import("./commands/preview.js")).preview,
  },
  tasks: {
    about: "list the tasks, with each feature's progress",
    args: "[SEED]",
    examples: ["tasks --open", "tasks specs/001-pickup"],
    options: { open: { about: "only those that are not done" }, ...workFlags("secrets") },
    load: async () => (await import("./commands/browse.js")).tasks,
  },
  list: {
    about: "list the specs, the live ones first",
    args: "[SEED]",
    examples: ["list", "list specs/interfaces"],
    options: workFlags("secrets"),
    load: async () => (await import("./commands/browse.js")).list,
  },
  show: {
    about: "print a spec, one of its sections or tasks, or some of its lines",
    args: "TARGET",
    examples: ["show FR-003", "show 'IF-200#Errors'", "show specs/tasks.md:5-9", "show IF-200 --outline"],
    options: { outline: { about: "only the headings, with their lines" }, ...workFlags("secrets") },
    load: async () => (await import("./commands/browse.js")).show,
  },
  search: {
    about: "find the passages that answer some words, or that are related to a diff",
    args: "[TEXT...]",
    examples: [
      "search wrong code lockout",
      "search undo a release --terms 'rollback revert'",
      "search expiry --in specs/data --limit 3",
      "git diff | iori-prompt search --diff -",
    ],
    options: {
      ...workFlags("diff", "base", "terms", "in", "limit"),
      "with-code": { about: "search the source code too" },
      ...RANKER_OPTIONS,
      ...workFlags("secrets"),
    },
    load: async () => (await import("./commands/search.js")).search,
  },
  trace: {
    about: "show which requirements govern some code or a change, or where a requirement is built and tested",
    args: "[TARGET]",
    formats: ["table", "json", "html"],
    examples: [
      "trace FR-003",
      "trace src/pay.ts:42",
      "trace specs/001-pickup --check",
      "trace --base main",
      "trace --format html --output trace.html",
    ],
    options: {
      check: { about: "exit with 3 if there is a gap, such as a requirement with no task" },
      ...workFlags("likely", "limit"),
      ...workFlags("diff", "base"),
      ...workFlags("secrets"),
    },
    load: async () => (await import("./commands/trace.js")).trace,
  },
  presets: {
    about: "list the presets, or show one with where each field came from",
    args: "[NAME]",
    examples: ["presets", "presets default.review", "presets --export presets.json"],
    options: { export: { value: "FILE", about: "write them as JSON, for a program to load with createRegistry" } },
    load: async () => (await import("./commands/presets.js")).presets,
  },
  config: {
    about: "show the config, merged with those that it extends, and where each value came from",
    examples: ["config"],
    load: async () => (await import("./commands/config.js")).config,
  },
  init: {
    about:
      "start a config, a preset NAME or a pack DIR (an npm package), connect an agent CLIENT or its hook, or set up CI",
    args: "[WHAT] [NAME]",
    examples: [
      "init config",
      "init preset team.api",
      "init pack iori-preset-acme --typescript",
      "init agent claude",
      "init hook claude",
      "init ci",
    ],
    options: { typescript: { about: "for a pack: write it in TypeScript" } },
    load: async () => (await import("./commands/init.js")).init,
  },
  validate: {
    about: "check a model's reply: its form, and the lines that it cites",
    args: "[FILE]",
    examples: ["validate reply.txt --preset adr.triage", "validate reply.txt --prompt prompt.json"],
    options: {
      preset: { value: "NAME", about: "check the reply against this preset's output schema" },
      prompt: {
        value: "FILE",
        about: "or check its form and its citations against this prompt, made with --format json",
      },
      ...STORE_OPTIONS,
    },
    load: async () => (await import("./commands/validate.js")).validate,
  },
  check: {
    about: "find the faults in every preset, and any change since the lock file was written",
    examples: ["check", "check --require-lock"],
    options: { "require-lock": { about: "fail where there is no lock file" } },
    load: async () => (await import("./commands/check.js")).check,
  },
  lock: {
    about: "record each preset's version and hashes in iori-prompt.lock.json",
    examples: ["lock"],
    load: async () => (await import("./commands/lock.js")).lock,
  },
  test: {
    about: "run the test cases of each preset",
    args: "[PRESET...]",
    examples: ["test", "test team.api --update", "test --run ./ask-model.sh"],
    options: {
      update: { about: "save the present prompts as the expected ones" },
      ...MODEL_COMMAND,
      send: {
        value: "FORMAT",
        choices: PROMPT_FORMATS,
        about: "what your command reads: json (default), markdown, or a provider's request",
      },
      model: MODEL,
      timeout: { value: "SECONDS", kind: "count", about: "how long it may take for each case (default: 60)" },
    },
    load: async () => (await import("./commands/test.js")).test,
  },
  "store push": {
    about: "store a preset's present version, which can then never change",
    args: "[NAME]",
    examples: ["store push adr.triage", "store push --all --activate"],
    options: {
      all: { about: "each of the project's presets" },
      activate: { about: "serve what is pushed" },
      ...STORE_OPTIONS,
    },
    load: async () => (await import("./commands/store.js")).push,
  },
  "store activate": {
    about: "choose the version that is served",
    args: "NAME@VERSION",
    examples: ["store activate adr.triage@1.0.0"],
    options: STORE_OPTIONS,
    load: async () => (await import("./commands/store.js")).activate,
  },
  "store set": {
    about: "change a stored preset's params or inputs with no deploy",
    args: "NAME [KEY=VALUE...]",
    examples: ["store set adr.scoring inputs.thresholds.Light=30"],
    options: { unset: { value: "KEY", kind: "list", about: "take a value back" }, ...STORE_OPTIONS },
    load: async () => (await import("./commands/store.js")).set,
  },
  "store list": {
    about: "show the stored presets",
    examples: ["store list"],
    options: STORE_OPTIONS,
    load: async () => (await import("./commands/store.js")).storeList,
  },
  "store export": {
    about: "print every entry, for wrangler kv bulk put",
    formats: ["kv-bulk", "json"],
    examples: ["store export --format kv-bulk --output kv.json"],
    options: STORE_OPTIONS,
    load: async () => (await import("./commands/store.js")).exportEntries,
  },
  "store check": {
    about: "find where the files, the store and the fallback disagree",
    args: "[NAME...]",
    examples: ["store check --export presets.json"],
    options: {
      export: { value: "FILE", about: "also check what presets --export or store export wrote" },
      ...STORE_OPTIONS,
    },
    load: async () => (await import("./commands/store-check.js")).storeCheck,
  },
  hook: {
    about: 'tell a coding agent what governs its change, before it stops; "init hook" installs this',
    args: "CLIENT",
    formats: ["json"],
    examples: ["hook claude < event.json"],
    load: async () => (await import("./commands/hook.js")).hook,
  },
  mcp: {
    about: "serve the specs and presets to a coding agent, as an MCP server",
    examples: ["mcp --root my-project"],
    options: {
      "find-root": { about: "for a client that may start it in a subfolder: look upward for the project" },
      "max-tokens": {
        value: "N",
        kind: "count",
        about: "the budget of a result, where the call names none (default: 8000)",
      },
      ...RANKER_OPTIONS,
      ...STORE_OPTIONS,
    },
    load: async () => (await import("./commands/mcp.js")).mcp,
  },
};

/** The commands whose names start with these words. With none, that is all. */
export function commandsUnder(words: string): [string, CommandSpec][] {
  return Object.entries(COMMANDS).filter(([name]) => words === "" || `${name} `.startsWith(`${words} `));
}
