// Node's own parser is compiled already. A package for the same job would add a fifth to our start-up.
import { type ParseArgsConfig, parseArgs } from "node:util";
import { type DataMap, own } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { COMMANDS, type CommandSpec, FORMATS } from "./command-table.js";
import { COMMON_OPTIONS, type OptionSpec, type Options } from "./options.js";
import type { CommonFlags } from "./shell.js";

const usage = (fault: string, hint?: string) => new IoriPromptError("USAGE", lines(fault, hint));

/** Parts the options from the other words. The options of all commands are known, so they may stand anywhere. */
export function splitArguments(args: string[]) {
  const all: Options = Object.assign({}, COMMON_OPTIONS, ...Object.values(COMMANDS).map(({ options }) => options));
  // The parser checks each option that it is told of, so it hears only of those that are there.
  const options: NonNullable<ParseArgsConfig["options"]> = { help: { type: "boolean", short: "h", multiple: true } };
  for (const arg of args) {
    const name = arg.slice(2).split("=", 1)[0] as string;
    const option = own(all, name);
    if (option) options[name] ??= { type: option.value ? "string" : "boolean", multiple: true };
  }
  const { values, positionals } = parseArgs({ args, options, strict: false });
  return { given: values as Record<string, unknown>, words: positionals };
}

function readValue(flag: string, { value, kind, choices }: OptionSpec, given: unknown[]): unknown {
  if (given.some((each) => typeof each !== (value ? "string" : "boolean"))) {
    throw usage(value ? `${flag} needs a value: ${flag} ${value}` : `${flag} takes no value`);
  }
  const text = `${given.at(-1)}`;
  if (choices && !choices.includes(text)) throw usage(`${flag} cannot be "${text}"`, suggest(text, choices));
  if (kind === "count" && !/^\d{1,15}$/.test(text)) {
    throw usage(`${flag} takes a whole number in digits alone, such as 8000, not "${text}"`);
  }
  if (kind === "words") return given.flatMap((each) => `${each}`.split(",").map((word) => word.trim()));
  return kind === "list" ? given : kind === "count" ? Number(text) : given.at(-1);
}

/** Checks what a command was given, and gives its flags. */
export function flagsOf(name: string, command: CommandSpec, args: readonly string[], given: DataMap): CommonFlags {
  const { args: shape = "", formats = FORMATS } = command;
  const options: Options = {
    ...COMMON_OPTIONS,
    format: { about: "", value: "NAME", choices: formats },
    ...command.options,
  };
  const flags: DataMap = { format: formats[0] };
  for (const [option, values] of Object.entries(given)) {
    const [flag, spec] = [`${option.length > 1 ? "--" : "-"}${option}`, own(options, option)];
    if (!spec)
      throw usage(
        `${name} has no option ${flag}`,
        suggest(
          flag,
          Object.keys(options).map((known) => `--${known}`),
        ),
      );
    flags[option.replace(/-(.)/g, (_, letter) => letter.toUpperCase())] = readValue(flag, spec, values as unknown[]);
  }
  if (flags.noConfig) flags.config = false;

  const slots = shape.split(" ").filter(Boolean);
  const [least, most] = [
    slots.filter((slot) => slot[0] !== "[").length,
    shape.includes("...") ? args.length : slots.length,
  ];
  if (args.length < least || args.length > most) {
    const fault = args.length < least ? `${name} needs ${slots[args.length]}` : `${name} does not take "${args[most]}"`;
    throw usage(fault, `Usage: iori-prompt ${name} ${shape}`.trimEnd());
  }
  return flags as unknown as CommonFlags;
}
