// What `init agent` writes for each client: the server's entry, and a skill that says when to use it.
import { homedir } from "node:os";
import { join } from "node:path";
import { pathFrom, statOf, upToGitRoot } from "../../core/files/paths.js";
import type { Files } from "./starters.js";

const NAME = "iori-prompt";

interface Command {
  readonly command: string;
  readonly args: readonly string[];
}

interface Entry {
  readonly file: string;
  /** What stands for the project's folder in it, where the client has such a thing. */
  readonly folder?: string;
  /** The budget of a result, where the client keeps less than our default. */
  readonly maxTokens?: number;
  text(command: Command): string;
}

interface Client {
  readonly entries: readonly Entry[];
  readonly skills: string;
}

const jsonEntry = (key: string, more?: object) => (command: Command) =>
  `${JSON.stringify({ [key]: { [NAME]: { ...more, ...command } } }, null, 2)}\n`;

/** It has no `cwd`, so that in a worktree the server reads that worktree. */
const tomlEntry = ({ command, args }: Command) =>
  `[mcp_servers.${NAME}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;

const folder = `\${workspaceFolder}`;
const STDIO = { type: "stdio" };

export const CLIENTS: Readonly<Record<string, Client>> = {
  claude: { entries: [{ file: ".mcp.json", text: jsonEntry("mcpServers") }], skills: ".claude/skills" },
  cursor: {
    entries: [{ file: ".cursor/mcp.json", folder, text: jsonEntry("mcpServers", STDIO) }],
    skills: ".cursor/skills",
  },
  copilot: {
    entries: [
      // VS Code shows the model only the first 8 KB of a result.
      { file: ".vscode/mcp.json", folder, maxTokens: 1800, text: jsonEntry("servers", STDIO) },
      { file: ".github/mcp.json", text: jsonEntry("mcpServers", STDIO) },
    ],
    skills: ".github/skills",
  },
  codex: { entries: [{ file: ".codex/config.toml", text: tomlEntry }], skills: ".agents/skills" },
  gemini: { entries: [{ file: ".gemini/settings.json", text: jsonEntry("mcpServers") }], skills: ".gemini/skills" },
};

/** The project of a folder: the nearest one that has a client's entry, else the git root. */
export function projectAround(start: string): string {
  const folders = [...upToGitRoot(start)];
  const has = (...files: string[]) => folders.find((folder) => files.some((file) => statOf(join(folder, file))));
  // In the home folder, such a file holds the user's settings for all projects.
  const withEntry = has(...Object.values(CLIENTS).flatMap(({ entries }) => entries.map(({ file }) => file)));
  return (withEntry === homedir() ? undefined : withEntry) ?? has(".git") ?? start;
}

const BINARY = `node_modules/${NAME}/dist/cli.cjs`;
const installedAround = (root: string) => [...upToGitRoot(root)].find((each) => statOf(join(each, BINARY)));

export const hookCommand = (client: string, root: string): string =>
  `${installedAround(root) ? "npx --no-install " : ""}${NAME} hook ${client}`;

/** No client promises to start a server in the project's folder. So the entry names that, or has the server look for it. */
function commandFor({ folder, maxTokens }: Entry, root: string): Command {
  const home = installedAround(root);
  const args = [
    "mcp",
    ...(folder ? ["--root", folder] : ["--find-root"]),
    ...(maxTokens ? ["--max-tokens", `${maxTokens}`] : []),
  ];
  if (!home) return { command: NAME, args };
  if (folder) return { command: "node", args: [`${folder}/${pathFrom(root, join(home, BINARY))}`, ...args] };
  return { command: "npx", args: ["--no-install", NAME, ...args] };
}

/** It names no budget for a client whose entry has one. */
const skillFor = ({ entries }: Client) => `---
name: ${NAME}
description: Finds what this project's Markdown specs say. Use it before implementing a task from a tasks file, before changing code that exists, to answer a question about requirements or design, and to review a diff against the specs.
---

# Working from the specs

Use the tools of the \`${NAME}\` MCP server before you grep or read whole spec files. They follow references, rank
passages, and give true line numbers.

- **A question.** Call \`search_specs\` with the question as \`query\`. Always fill \`terms\` with 4 to 8 other words that
  the specs would use, in their language: "rollback" for "undo a release". If it finds little, try other terms. To read
  around a hit, call \`read_spec\` with \`FILE:FIRST-LAST\`. Cite \`file:line\`.
- **A task.** \`list_tasks\` shows what is open. Call \`get_context\` with the task's seed, or with \`next: true\`, and
  with \`code_map: true\`${entries.some(({ maxTokens }) => maxTokens) ? "" : " and `max_tokens: 4000`"}. Open the lines of code that the map lists before you search for
  others. Do that task alone, run the tests, and tick its box.
- **A diff.** Call \`get_context\` with a \`base\` such as \`main\` or \`HEAD\`, and check the change against what comes back.
- **Before you change code that exists.** Call \`trace\` with \`FILE:LINE\` or the function's name. It gives the
  requirements that govern those lines. Keep them true, or tell the user which spec your change outdates.
- **A requirement that you change.** \`trace\` with its ID shows the tasks, code and tests to bring in line.
- **Work that no list has.** Call \`get_context\` with the work in your own words as \`task\`.

A mark such as \`[… 40-62 omitted]\` is text that you have not seen: read it if it may matter. Heed the warnings that
follow a result.

With no server, the commands are \`${NAME} search --terms\`, \`show\`, \`tasks --open\`, \`prompt --next --code-map --max-tokens 4000\`,
\`trace FILE:LINE\` and \`prompt --base main\`.
`;

export function agentFiles(client: Client, root: string): Files {
  return {
    ...Object.fromEntries(client.entries.map((entry) => [entry.file, entry.text(commandFor(entry, root))])),
    [`${client.skills}/${NAME}/SKILL.md`]: skillFor(client),
  };
}
