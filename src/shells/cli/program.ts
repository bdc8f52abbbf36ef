import { own } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { VERSION } from "../../core/base/version.js";
import { flagsOf, splitArguments } from "./arguments.js";
import { COMMANDS, commandsUnder } from "./command-table.js";
import { createShell, HelpWanted, type Shell } from "./shell.js";
import { isTerminal, print, tell } from "./streams.js";

/** The leading words that name a command, or a group of them such as `store`. */
function nameIn(words: readonly string[]): string {
  const names = Object.keys(COMMANDS);
  const name = words.slice(0, names.some((known) => known.startsWith(`${words[0]} `)) ? 2 : 1).join(" ");
  if (commandsUnder(name).length > 0) return name;
  throw new IoriPromptError("USAGE", lines(`unknown command "${name}"`, suggest(name, names)));
}

/** Help that was asked for is a result. Else it is the answer to bad usage. */
async function showHelp(name: string, wasAsked: boolean): Promise<number> {
  const text = (await import("./help.js")).helpOf(name);
  await (wasAsked ? print(text) : tell(text.trimEnd()));
  return wasAsked ? 0 : 2;
}

/** Runs a command line, and gives its exit code. */
export async function run(argv: string[]): Promise<number> {
  // To an agent, any other code than 0 means "do not stop", or shows an error. That holds even if a plugin ends the process.
  if (argv[0] === "hook")
    process.on("exit", () => {
      process.exitCode = 0;
    });
  const { given, words } = splitArguments(argv);
  if (given.version) return print(`${VERSION}\n`).then(() => 0);
  if (words[0] === "help") return showHelp(nameIn(words.slice(1)), true);
  if (argv.length === 0 && isTerminal(1)) {
    const { overview } = await import("./overview.js");
    return print(await overview(createShell([], { format: "table", quiet: true }))).then(() => 0);
  }
  const name = nameIn(words);
  const command = own(COMMANDS, name);
  if (given.help || !command) return showHelp(name, "help" in given);

  const args = words.slice(name.split(" ").length);
  const flags = flagsOf(name, command, args, given);
  const write = flags.output && flags.output !== "-" && (await import("./output-file.js")).outputFile(flags.output);
  const work = await command.load();
  const result = await work(createShell(args, flags, "assist" in (command.options ?? {})) as Shell<never>).catch(
    (error) => {
      if (!(error instanceof HelpWanted)) throw error;
    },
  );
  if (!result) return showHelp(name, false);

  const { json, text, failed, error } = result;
  if (!text && json === undefined) return 0;
  const output = text && flags.format !== "json" ? text() : `${JSON.stringify(json, null, 2)}\n`;
  if (write) write(output);
  else await print(isTerminal(1) && !output.endsWith("\n") ? `${output}\n` : output);
  if (flags.output && flags.verbose) tell(`wrote ${flags.output}`);
  if (error) tell(`error: ${error}`);
  return failed ? 3 : error ? 2 : 0;
}
