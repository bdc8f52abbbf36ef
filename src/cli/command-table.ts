import type { Command } from "commander";
import type { Provider } from "../providers/to-request.js";
import { prompt } from "./commands/prompt.js";
import { contextOptions, promptOptions, repeated, storeOption, wholeNumber } from "./options.js";
import type { Result, Shell } from "./shell.js";

export interface CommandSpec {
  readonly about: string;
  readonly args?: string;
  /** Each without the name of the binary, unless it has a pipe. */
  readonly examples: readonly string[];
  /** The default first. */
  readonly formats?: readonly string[];
  options?(command: Command): unknown;
  /** A command's code is loaded only when it runs. That of `prompt`, the main job, is there from the start. */
  load(): Promise<(shell: Shell<never>) => Promise<Result>>;
}

export interface CommandGroup {
  readonly about: string;
  readonly commands: Readonly<Record<string, CommandSpec>>;
}

const PROVIDERS: readonly Provider[] = ["openai", "openai-responses", "anthropic", "gemini", "ollama"];
const withStore = (command: Command) => command.addOption(storeOption());

const STORE: CommandGroup["commands"] = {
  push: {
    about: "store a preset's present version, which can then never change",
    args: "<name>",
    examples: ["store push adr.triage"],
    options: withStore,
    load: async () => (await import("./commands/store.js")).push,
  },
  activate: {
    about: "choose the version that is served",
    args: "<name@version>",
    examples: ["store activate adr.triage@1.0.0"],
    options: withStore,
    load: async () => (await import("./commands/store.js")).activate,
  },
  set: {
    about: "change params or inputs with no deploy",
    args: "<name> [key=value...]",
    examples: ["store set adr.scoring inputs.thresholds.Light=30"],
    options: (command) => withStore(command).option("--unset <key>", "take a value back (repeatable)", repeated),
    load: async () => (await import("./commands/store.js")).set,
  },
  list: {
    about: "show the stored presets",
    examples: ["store list"],
    options: withStore,
    load: async () => (await import("./commands/store.js")).list,
  },
};

export const COMMANDS: Readonly<Record<string, CommandSpec | CommandGroup>> = {
  prompt: {
    about: "build a prompt from seeds, or from a ContextBundle",
    args: "[seeds...]",
    formats: ["markdown", "json", ...PROVIDERS],
    examples: [
      "prompt IF-200 --max-tokens 8000",
      "prompt 'tasks.md#T003' --language ja",
      "git diff | iori-prompt prompt IF-200 --preset default.review --attach -",
      "prompt --format json < context.json",
    ],
    options: promptOptions,
    load: async () => prompt,
  },
  context: {
    about: "build a ContextBundle",
    args: "<seeds...>",
    formats: ["markdown", "json"],
    examples: ["context IF-200 --depth 2 --format json"],
    options: (command) =>
      contextOptions(command).option("--max-tokens <count>", "a bound on the sum of the estimated tokens", wholeNumber),
    load: async () => (await import("./commands/context.js")).context,
  },
  explain: {
    about: "show what went into a prompt, what did not, and why",
    args: "[seeds...]",
    formats: ["table", "json", "html"],
    examples: ["explain IF-200 --max-tokens 8000", "explain IF-200 --format html --output explain.html"],
    options: promptOptions,
    load: async () => (await import("./commands/explain.js")).explain,
  },
  presets: {
    about: "list the presets, or show one with where each field came from",
    args: "[name]",
    examples: ["presets", "presets default.review", "presets --export presets.json"],
    options: (command) => command.option("--export <file>", "write them as JSON that createRegistry accepts"),
    load: async () => (await import("./commands/presets.js")).presets,
  },
  init: {
    about: "write a starting point: config, preset NAME or pack DIR",
    args: "[what] [name]",
    examples: ["init config", "init preset team.api", "init pack iori-preset-acme"],
    load: async () => (await import("./commands/init.js")).init,
  },
  validate: {
    about: "check a model's reply against a preset's output schema",
    args: "[file]",
    examples: ["validate reply.txt --preset adr.triage"],
    options: (command) => withStore(command.requiredOption("--preset <name>", "the preset that asked for the reply")),
    load: async () => (await import("./commands/validate.js")).validate,
  },
  check: {
    about: "find the faults in every preset, and drift from the lock file",
    examples: ["check"],
    load: async () => (await import("./commands/check.js")).check,
  },
  lock: {
    about: "record each preset's version and hashes in iori-prompt.lock.json",
    examples: ["lock"],
    load: async () => (await import("./commands/lock.js")).lock,
  },
  test: {
    about: "run the cases of each preset",
    args: "[presets...]",
    examples: ["test", "test team.api --update", "test --run ./ask-model.sh"],
    options: (command) =>
      command
        .option("--update", "rewrite the golden files")
        .option("--run <command>", "a command that takes a PromptBundle on standard input and prints the reply")
        .option("--timeout <seconds>", "how long it may take for each case", wholeNumber, 60),
    load: async () => (await import("./commands/test.js")).test,
  },
  store: { about: "keep versioned presets in a shared store", commands: STORE },
  mcp: {
    about: "serve presets and specs to an MCP client, on standard input and output",
    examples: ["mcp --root my-project"],
    options: withStore,
    load: async () => (await import("./commands/mcp.js")).mcp,
  },
};
