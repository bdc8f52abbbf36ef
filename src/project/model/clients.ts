// The coding agents that `--via` can use as a plain model. Each one starts in an empty folder, with flags that keep it
// from running a project's hooks, servers and helpers, and from reading its files.
import { own } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { wordList } from "../../core/base/text.js";
import type { ClientProgram, Command } from "./run-command.js";

const CLIENTS: Readonly<Record<string, Omit<ClientProgram, "name">>> = {
  claude: {
    args: [...wordList("-p --safe-mode --setting-sources user --no-session-persistence --tools"), ""],
    npmPackage: "@anthropic-ai/claude-code",
  },
  codex: {
    args: wordList(`exec --skip-git-repo-check --ephemeral -s read-only --disable shell_tool --disable view_image
      --disable hooks --disable plugins --disable apps -c web_search=disabled`),
    npmPackage: "@openai/codex",
  },
  gemini: {
    args: wordList("--skip-trust -e none --allowed-mcp-server-names none --policy deny.toml -o json"),
    files: { "deny.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n' },
    npmPackage: "@google/gemini-cli",
  },
  copilot: {
    args: wordList("-s --available-tools=none --disable-builtin-mcps"),
    npmPackage: "@github/copilot",
  },
};

export interface ModelFlags {
  readonly run?: string;
  readonly via?: string;
  readonly send?: string;
  readonly model?: string;
}

/** The command that `--run` or `--via` stands for, or undefined if neither is given. */
export function commandOf({ run, via, send = "markdown", model }: ModelFlags): Command | undefined {
  const client = own(CLIENTS, via ?? "");
  if (!via || !client) return run?.trim() ? run : undefined;
  if (run !== undefined) throw new IoriPromptError("USAGE", "give --run or --via, not both");
  if (send !== "markdown")
    throw new IoriPromptError("USAGE", lines(`${via} reads plain text, so --via takes no --send ${send}`));
  return { ...client, name: via, args: [...client.args, ...(model ? [`--model=${model}`] : [])] };
}
