import { groupBy, own } from "../../core/base/data.js";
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
  "status",
  "prompt --next --with-code",
  "trace src/pay.ts:42",
  "audit --check",
  "prompt --base main",
  "prompt --query 'how long is a code valid?'",
  "init agent claude",
  "prompt --help",
];

/** The commands by what the user is doing. The others are for presets. */
const DOINGS = {
  "See where you stand": "status",
  "Get a prompt": "prompt context explain preview",
  "Check code against the specs": "trace review audit conflicts validate",
  "Find your way": "tasks search show list",
  "Set up, and connect an agent": "init config mcp hook",
};

function doingOf(name: string): string {
  const doing = Object.entries(DOINGS).find(([, names]) => names.split(" ").includes(name))?.[0];
  return doing ?? (name.startsWith("store ") ? "Serve presets from a store" : "Write presets");
}

function optionLists(title: string, options: Options = {}): (string | false)[] {
  const groups = groupBy(Object.entries(options), ([, { group = title }]) => (group ? [group] : []));
  return Array.from(groups, ([heading, some]) =>
    list(
      heading,
      some.map(([name, { value = "", about, kind }]) => [
        `--${name} ${value}`,
        kind === "list" ? `${about} (repeatable)` : about,
      ]),
    ),
  );
}

/** The help of a command, or of all those that start with these words. */
export function helpOf(name: string): string {
  const command = own(COMMANDS, name);
  const members = commandsUnder(name);
  const examples = members.flatMap(([, member]) => (command ? member.examples : member.examples.slice(0, 1)));
  const doings = groupBy(members, ([known]) => [doingOf(known)]);
  const commandLists = [...new Set([...Object.keys(DOINGS), ...doings.keys()])].map((doing) =>
    list(
      doing,
      (doings.get(doing) ?? []).map(([known, { about }]) => [known, about]),
    ),
  );
  const paragraphs = [
    `Usage: ${["iori-prompt", name, command ? command.args : "COMMAND", "[OPTIONS]"].filter(Boolean).join(" ")}`,
    command
      ? command.about.replace(/^(.)(.*)/, (_, first, rest) => `${first.toUpperCase()}${rest}.`)
      : "Build prompts from your Markdown specs and code, and check that the code still meets the specs.",
    command?.args?.includes("SEED") && SEED,
    (command?.options?.preset || name === "presets") && PRESET,
    ...(command ? optionLists("Options", command.options) : commandLists),
    ...optionLists("Options of every command", COMMON_OPTIONS),
    command && `Formats: ${(command.formats ?? FORMATS).join(", ")}`,
    lines(
      "Examples:",
      ...(name === "" ? FIRST_STEPS : examples).map((line) => (line.includes(" | ") ? line : `iori-prompt ${line}`)),
    ),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
