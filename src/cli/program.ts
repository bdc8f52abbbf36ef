import { Command } from "commander";
import { own } from "../contracts/data.js";
import { IoriPromptError, lines } from "../contracts/error.js";
import { suggest } from "../contracts/near-match.js";
import { VERSION } from "../contracts/version.js";
import { writeWhole } from "../files/write.js";
import { COMMANDS, type CommandGroup, type CommandSpec } from "./command-table.js";
import { type CommonFlags, createShell, type Shell } from "./shell.js";
import { isTerminal, print, tell } from "./streams.js";

const FORMATS = ["table", "json"];
const EXAMPLES = ["prompt IF-200 --max-tokens 8000", "explain IF-200 --max-tokens 8000", "init preset team.api"];

function examplesOf(examples: readonly string[]): string {
  return lines("\nExamples:", ...examples.map((line) => (line.includes(" | ") ? line : `iori-prompt ${line}`)));
}

async function run(command: Command, { formats = FORMATS, load }: CommandSpec): Promise<void> {
  const flags = command.optsWithGlobals<CommonFlags>();
  flags.format ??= formats[0] as string;
  if (!formats.includes(flags.format)) {
    const headline = `${command.name()} has no format "${flags.format}"`;
    throw new IoriPromptError("USAGE", lines(headline, suggest(flags.format, formats)));
  }
  const shell = createShell(command.args, flags, () => command.help({ error: true }));
  const { json, text, failed } = await (await load())(shell as Shell<never>);
  if (failed) process.exitCode = 3;
  if (!text && json === undefined) return;
  const output = text && flags.format !== "json" ? await text() : `${JSON.stringify(json, null, 2)}\n`;
  if (flags.output && flags.output !== "-") writeWhole(flags.output, output);
  else await print(isTerminal(1) && !output.endsWith("\n") ? `${output}\n` : output);
  if (flags.output && flags.verbose) tell(`wrote ${flags.output}`);
}

function addCommand(parent: Command, name: string, spec: CommandSpec | CommandGroup): void {
  const command = parent.command(name).description(spec.about);
  if ("commands" in spec) {
    for (const [inner, member] of Object.entries(spec.commands)) addCommand(command, inner, member);
    const examples = Object.values(spec.commands).flatMap((member) => member.examples);
    command.addHelpText("after", examplesOf(examples));
    return;
  }
  if (spec.args) command.arguments(spec.args);
  spec.options?.(command);
  command.addHelpText(
    "after",
    () => `\nFormats: ${(spec.formats ?? FORMATS).join(", ")}\n${examplesOf(spec.examples)}`,
  );
  command.action(() => run(command, spec));
}

/** Where the first argument names a command, the others are not set up, which would slow the start. */
export function createProgram(first = ""): Command {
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
    .configureOutput({ writeOut: (text) => void print(text).catch(() => {}), writeErr: (text) => tell(text.trimEnd()) })
    .addHelpText("after", () => examplesOf(EXAMPLES))
    .exitOverride();
  for (const [name, spec] of Object.entries(COMMANDS)) {
    if (name === first || !own(COMMANDS, first)) addCommand(program, name, spec);
  }
  return program;
}
