// Where each client keeps its hooks, and what ours look like there.

import type { DataMap } from "../../core/base/data.js";
import { isMap } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";

const SECONDS = 30;

interface HookClient {
  readonly file: string;
  /** The start of a session, and the agent's stop. */
  readonly events: readonly [string, string];
  /** What its file has beside the hooks. */
  readonly head?: DataMap;
  entry(command: string): object;
  /** What the user must still do. */
  readonly next: string;
}

const nested = (timeout: number) => (command: string) => ({ hooks: [{ type: "command", command, timeout }] });

export const HOOK_CLIENTS: Readonly<Record<string, HookClient>> = {
  claude: {
    file: ".claude/settings.json",
    events: ["SessionStart", "Stop"],
    entry: nested(SECONDS),
    next: "restart claude",
  },
  codex: {
    file: ".codex/hooks.json",
    events: ["SessionStart", "Stop"],
    entry: nested(SECONDS),
    next: "restart codex, and approve both hooks under /hooks",
  },
  cursor: {
    file: ".cursor/hooks.json",
    events: ["sessionStart", "stop"],
    head: { version: 1 },
    entry: (command) => ({ command, timeout: SECONDS }),
    next: "start a new chat",
  },
  copilot: {
    file: ".github/hooks/iori-prompt.json",
    events: ["sessionStart", "agentStop"],
    head: { version: 1 },
    entry: (command) => ({ type: "command", command, timeoutSec: SECONDS }),
    next: "start a new session",
  },
  gemini: {
    file: ".gemini/settings.json",
    events: ["SessionStart", "AfterAgent"],
    entry: nested(SECONDS * 1000),
    next: "restart gemini",
  },
};

/** The text of a client's settings with our entries. All else in it stays as it is written, comments included. */
export async function withHooks(name: string, given: string | undefined, command: string): Promise<string> {
  const { file, events, head = {}, entry } = HOOK_CLIENTS[name] as HookClient;
  const { applyEdits, modify, parse } = await import("jsonc-parser");
  let text = given?.trim() ? given : "{}\n";
  const faults: { error: number; offset: number; length: number }[] = [];
  const settings: unknown = parse(text, faults, { allowTrailingComma: true });
  const hooks = isMap(settings) ? (settings.hooks ?? {}) : undefined;
  if (faults[0] || !isMap(settings) || !isMap(hooks) || events.some((event) => !Array.isArray(hooks[event] ?? []))) {
    const fault = faults[0]
      ? `is not valid JSON at line ${text.slice(0, faults[0].offset).split("\n").length}`
      : "does not have the form of settings with hooks";
    throw new IoriPromptError("USAGE", lines(`${file} ${fault}`, "It is left as it is. Mend it, and run this again."));
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  const set = (path: (string | number)[], value: unknown) => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  };
  for (const [key, value] of Object.entries(head)) if (!(key in settings)) set([key], value);
  for (const event of events)
    if (!new RegExp(`iori-prompt[^ ]* hook ${name}`).test(JSON.stringify(hooks[event] ?? [])))
      set(["hooks", event, -1], entry(command));
  return text;
}
