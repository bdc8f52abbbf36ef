import { own } from "../../core/base/data.js";
import { lines } from "../../core/base/error.js";
import { COMMANDS, commandsUnder, FORMATS } from "./command-table.js";
import { COMMON_OPTIONS, type Options } from "./options.js";

const SEED = "A SEED is what to start from: a spec's ID or path, a folder, or one task, as in 'tasks.md#T003'.";
const PRESET = 'A preset is the wording of a prompt. "iori-prompt presets" lists them.';

function list(title: string, rows: readonly (readonly [string, string])[]): string | false {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.length > 0 && lines(`${title}:`, ...rows.map(([term, about]) => `${term.padEnd(width)}  ${about}`));
}

const FIRST_STEPS = [
  "tasks --open",
  "prompt --next --with-code",
  "prompt --base main",
  "prompt --query 'how long is a code valid?'",
  "init agent claude",
  "prompt --help",
];

function optionList(title: string, options: Options = {}): string | false {
  const rows = Object.entries(options).map(([name, { value = "", about, kind }]) => {
    return [`--${name} ${value}`, kind === "list" ? `${about} (repeatable)` : about] as const;
  });
  return list(title, rows);
}

/** The help of a command, or of all those that start with these words. */
export function helpOf(name: string): string {
  const command = own(COMMANDS, name);
  const members = commandsUnder(name);
  const examples = members.flatMap(([, member]) => (command ? member.examples : member.examples.slice(0, 1)));
  const rows = members.map(([known, { args = "", about }]) => [`${known} ${args}`, about] as const);
  const paragraphs = [
    `Usage: ${["iori-prompt", name, command ? command.args : "COMMAND", "[OPTIONS]"].filter(Boolean).join(" ")}`,
    command
      ? command.about.replace(/^(.)(.*)/, (_, first, rest) => `${first.toUpperCase()}${rest}.`)
      : "Build a prompt for a language model from your Markdown specs and your code.",
    `${command?.args ?? "SEED"}`.includes("SEED") && name !== "store" && SEED,
    (name === "" || command?.options?.preset || name === "presets") && PRESET,
    command ? optionList("Options", command.options) : list("Commands", rows),
    optionList("Options of every command", COMMON_OPTIONS),
    command && `Formats: ${(command.formats ?? FORMATS).join(", ")}`,
    lines(
      "Examples:",
      ...(name === "" ? FIRST_STEPS : examples).map((line) => (line.includes(" | ") ? line : `iori-prompt ${line}`)),
    ),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
