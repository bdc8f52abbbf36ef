// What `init agent` writes for each client: the server's entry, and a skill that says when to use it.
import { homedir } from "node:os";
import { join } from "node:path";
import { isMap } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { AUDIT_FILE } from "../../core/files/own-output.js";
import { pathFrom, statOf, upToGitRoot } from "../../core/files/paths.js";
import { HOOK_CLIENTS } from "../hook/settings.js";
import { withSettings } from "./json-settings.js";
import { skillText } from "./skill.js";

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
  merged(file: string, text: string | undefined, command: Command): Promise<string> | string;
}

interface Client {
  readonly entries: readonly Entry[];
  readonly skills: string;
}

const jsonEntry =
  (key: string, more?: object): Entry["merged"] =>
  (file, text, command) =>
    withSettings(file, text, ({ [key]: servers = {} }) =>
      !isMap(servers) ? undefined : NAME in servers ? [] : [{ path: [key, NAME], value: { ...more, ...command } }],
    );

/** It has no `cwd`, so that in a worktree the server reads that worktree. */
function tomlEntry(file: string, text = "", { command, args }: Command): string {
  if (/^\s*\[mcp_servers\.["']?iori-prompt\b/m.test(text)) return text;
  const table = `[mcp_servers.${NAME}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
  if (/^\s*mcp_servers\s*=|^\s*(?:mcp_servers\.)?["']?iori-prompt["']?\s*[=.]/m.test(text))
    throw new IoriPromptError(
      "USAGE",
      lines(`${file} lists its servers in a form that we cannot add to. It needs this:`, ...table.split("\n")),
    );
  const added = `${text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n"}${table}`;
  return text + (text.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
}

const folder = `\${workspaceFolder}`;
const STDIO = { type: "stdio" };

export const CLIENTS: Readonly<Record<string, Client>> = {
  claude: { entries: [{ file: ".mcp.json", merged: jsonEntry("mcpServers") }], skills: ".claude/skills" },
  cursor: {
    entries: [{ file: ".cursor/mcp.json", folder, merged: jsonEntry("mcpServers", STDIO) }],
    skills: ".cursor/skills",
  },
  copilot: {
    entries: [
      // VS Code shows the model only the first 8 KB of a result.
      { file: ".vscode/mcp.json", folder, maxTokens: 1800, merged: jsonEntry("servers", STDIO) },
      { file: ".github/mcp.json", merged: jsonEntry("mcpServers", STDIO) },
    ],
    skills: ".github/skills",
  },
  codex: { entries: [{ file: ".codex/config.toml", merged: tomlEntry }], skills: ".agents/skills" },
  gemini: { entries: [{ file: ".gemini/settings.json", merged: jsonEntry("mcpServers") }], skills: ".gemini/skills" },
};

/** The project of a folder: the nearest one that has an audit record or a client's settings, else the git root. */
export function projectAround(start: string): string {
  const folders = [...upToGitRoot(start)];
  const has = (...files: string[]) => folders.find((folder) => files.some((file) => statOf(join(folder, file))));
  // In the home folder, such a file holds the user's settings for all projects.
  const withEntry = has(
    AUDIT_FILE,
    ...Object.values(HOOK_CLIENTS).map(({ file }) => file),
    ...Object.values(CLIENTS).flatMap(({ entries }) => entries.map(({ file }) => file)),
  );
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

/** For each of a client's files, a function from its present text to the text with our entry. An entry that is there stays. */
export function agentFiles(
  client: Client,
  root: string,
): Record<string, (text: string | undefined) => Promise<string> | string> {
  const entries = client.entries.map((entry) => [
    entry.file,
    (text?: string) => entry.merged(entry.file, text, commandFor(entry, root)),
  ]);
  const skill = skillText(client.entries.some(({ maxTokens }) => maxTokens));
  return { ...Object.fromEntries(entries), [skillFileOf(client)]: (text?: string) => text ?? skill };
}

export const skillFileOf = ({ skills }: Client): string => `${skills}/${NAME}/SKILL.md`;
