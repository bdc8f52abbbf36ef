import { Command } from "commander";
import { IoriPromptError, lines } from "../contracts/error.js";
import { suggest } from "../contracts/near-match.js";
import { VERSION } from "../contracts/version.js";
import { writeWhole } from "../files/write.js";
import { PROVIDERS } from "../providers/to-request.js";
import { contextOptions, promptOptions, repeated, storeOption, wholeNumber } from "./options.js";
import { type CommonFlags, createShell, type Result, type Shell } from "./shell.js";
import { type Print, tell } from "./streams.js";

interface CommandSpec<Flags> {
  readonly about: string;
  readonly examples: readonly string[];
  /** The default first. */
  readonly formats?: readonly string[];
  /** A command's code is loaded only when it runs. */
  load(): Promise<(shell: Shell<Flags>) => Promise<Result>>;
}

export function createProgram(print: Print): Command {
  const program = new Command("iori-prompt")
    .description("Turn Markdown specs into a prompt that is ready for an LLM.")
    .option("--config <file>", "the config (default: the nearest iori_spec_config.yaml)")
    .option("--no-config", "use no config, and run nothing of the project's")
    .option("--root <folder>", "the project root")
    .option("--format <name>", "the form of the result; every command has json")
    .option("--output <file>", "write the result to a file")
    .option("--quiet", "print no warnings")
    .option("--verbose", "say which config and which rule decided")
    .version(VERSION, "--version")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => void print(text).catch(() => {}) })
    .exitOverride();
  const examplesOf = (examples: readonly string[]) => `\nExamples:\n${examples.map((line) => `  ${line}`).join("\n")}`;
  program.addHelpText(
    "after",
    examplesOf([
      "iori-prompt prompt IF-200 --max-tokens 8000",
      "iori-prompt explain IF-200 --max-tokens 8000",
      "iori-prompt init preset team.api",
    ]),
  );

  const add = <Flags>(
    parent: Command,
    usage: string,
    { about, examples, formats = ["table", "json"], load }: CommandSpec<Flags>,
  ) => {
    const command = parent.command(usage).description(about);
    command.addHelpText("after", `\nFormats: ${formats.join(", ")}\n${examplesOf(examples)}`);
    return command.action(async () => {
      const flags = { ...command.optsWithGlobals(), format: program.opts().format ?? formats[0] } as CommonFlags &
        Flags;
      if (!formats.includes(flags.format)) {
        throw new IoriPromptError(
          "USAGE",
          lines(`${command.name()} has no format "${flags.format}"`, suggest(flags.format, formats)),
        );
      }
      const run = await load();
      const { json, text, failed } = await run(
        createShell(command.args, flags, print, () => command.help({ error: true })),
      );
      if (failed) process.exitCode = 3;
      if (!text && json === undefined) return;
      const output = text && flags.format !== "json" ? await text() : `${JSON.stringify(json, null, 2)}\n`;
      if (flags.output && flags.output !== "-") writeWhole(flags.output, output);
      else await print(process.stdout.isTTY && !output.endsWith("\n") ? `${output}\n` : output);
      if (flags.output && flags.verbose) tell(`wrote ${flags.output}`);
    });
  };

  promptOptions(
    add(program, "prompt [seeds...]", {
      about: "build a prompt from seeds, or from a ContextBundle",
      formats: ["markdown", "json", ...Object.keys(PROVIDERS)],
      examples: [
        "iori-prompt prompt IF-200 --max-tokens 8000",
        "iori-prompt prompt 'tasks.md#T003' --language ja",
        "git diff | iori-prompt prompt IF-200 --preset default.review --attach -",
        "iori-prompt prompt --format json < context.json",
      ],
      load: async () => (await import("./commands/prompt.js")).prompt,
    }),
  );
  contextOptions(
    add(program, "context <seeds...>", {
      about: "build a ContextBundle",
      formats: ["markdown", "json"],
      examples: ["iori-prompt context IF-200 --depth 2 --format json"],
      load: async () => (await import("./commands/context.js")).context,
    }).option("--max-tokens <count>", "a bound on the sum of the sections' estimated tokens", wholeNumber),
  );
  promptOptions(
    add(program, "explain [seeds...]", {
      about: "show what went into a prompt, what did not, and why",
      formats: ["table", "json", "html"],
      examples: [
        "iori-prompt explain IF-200 --max-tokens 8000",
        "iori-prompt explain IF-200 --format html --output explain.html",
      ],
      load: async () => (await import("./commands/explain.js")).explain,
    }),
  );
  add(program, "presets [name]", {
    about: "list the presets, or show one with where each field came from",
    examples: [
      "iori-prompt presets",
      "iori-prompt presets default.review",
      "iori-prompt presets --export presets.json",
    ],
    load: async () => (await import("./commands/presets.js")).presets,
  }).option("--export <file>", "write them as JSON that createRegistry accepts");
  add(program, "init [what] [name]", {
    about: "write a starting point: config, preset NAME or pack DIR",
    examples: ["iori-prompt init config", "iori-prompt init preset team.api", "iori-prompt init pack iori-preset-acme"],
    load: async () => (await import("./commands/init.js")).init,
  });
  add(program, "validate [file]", {
    about: "check a model's reply against a preset's output schema",
    examples: ["iori-prompt validate reply.txt --preset adr.triage"],
    load: async () => (await import("./commands/validate.js")).validate,
  })
    .requiredOption("--preset <name>", "the preset that asked for the reply")
    .addOption(storeOption());
  add(program, "check", {
    about: "find the faults in every preset, and drift from the lock file",
    examples: ["iori-prompt check"],
    load: async () => (await import("./commands/check.js")).check,
  });
  add(program, "lock", {
    about: "record each preset's version and hashes in iori-prompt.lock.json",
    examples: ["iori-prompt lock"],
    load: async () => (await import("./commands/lock.js")).lock,
  });
  add(program, "test [presets...]", {
    about: "run the cases of each preset",
    examples: ["iori-prompt test", "iori-prompt test team.api --update", "iori-prompt test --run ./ask-model.sh"],
    load: async () => (await import("./commands/test.js")).test,
  })
    .option("--update", "rewrite the golden files")
    .option("--run <command>", "a command that takes a PromptBundle on standard input and prints the reply")
    .option("--timeout <seconds>", "how long it may take for each case", wholeNumber, 60);

  const store = program.command("store").description("keep versioned presets in a shared store");
  const addToStore = (name: "push" | "activate" | "set" | "list", args: string, about: string, example: string) =>
    add(store, `${name} ${args}`.trim(), {
      about,
      examples: [`iori-prompt store ${name} ${example}`.trim()],
      load: async () => (await import("./commands/store.js"))[name],
    }).addOption(storeOption());
  addToStore("push", "<name>", "store a preset's present version, which can then never change", "adr.triage");
  addToStore("activate", "<name@version>", "choose the version that is served", "adr.triage@1.0.0");
  addToStore(
    "set",
    "<name> [key=value...]",
    "change params or inputs with no deploy",
    "adr.scoring inputs.thresholds.Light=30",
  ).option("--unset <key>", "take a value back (repeatable)", repeated);
  addToStore("list", "", "show the stored presets", "");

  add(program, "mcp", {
    about: "serve presets and specs to an MCP client, on standard input and output",
    examples: ["iori-prompt mcp --root my-project"],
    load: async () => (await import("./commands/mcp.js")).mcp,
  }).addOption(storeOption());
  return program;
}
