import { type Command, InvalidArgumentError, Option } from "commander";

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number in digits alone, such as 8000.");
  return Number(text);
}

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
const commaList = (text: string, earlier: string[] = []) => [...earlier, ...text.split(",").map((part) => part.trim())];

export const storeOption = () => new Option("--store <url>", "a store of presets: file:FOLDER or redis://HOST");

/** How a context is gathered from seeds. */
export function contextOptions(command: Command): Command {
  return command
    .option("--depth <hops>", "how far to follow links (default: 1)", wholeNumber)
    .option("--radius <hops>", "the same as --depth", wholeNumber)
    .option("--roles <a,b>", "only neighbours of these roles", commaList)
    .addOption(
      new Option("--sections <which>", "schema keeps only what the section schema marks").choices(["all", "schema"]),
    )
    .option("--always <glob>", "add these Markdown files (repeatable)", repeated)
    .option("--attach <glob|->", "add code or a diff, which is never cut (repeatable)", repeated);
}

/** How a prompt is made of a context. */
export function promptOptions(command: Command): Command {
  return contextOptions(command)
    .option("--context <file>", "a ContextBundle, in the place of seeds or standard input")
    .option("--max-tokens <count>", "the budget for the whole prompt, in o200k tokens", wholeNumber)
    .option("--preset <name>", "the preset (default: the config's choice, else default.codegen)")
    .option("--language <tag>", "the language of the instructions, such as en or ja")
    .option("--extra-instruction <text>", "text to end the prompt with")
    .option("--input <name=value>", "an input of the preset; name=@file reads a file (repeatable)", repeated)
    .option("--inputs <file>", "inputs from a JSON or YAML file")
    .addOption(
      new Option("--offset-unit <unit>", "what offsets count")
        .choices(["codepoint", "utf16", "utf8"])
        .default("codepoint"),
    )
    .option("--now <time>", "the time that templates see, in ISO 8601")
    .option("--model <name>", "the model, for a provider's request")
    .addOption(storeOption());
}
