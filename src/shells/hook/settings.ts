// Where each client keeps its hooks, and what ours look like there.

import { type DataMap, isMap } from "../../core/base/data.js";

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

/** What a client's settings lack of our hooks. It is undefined if their hooks have another form. */
export function hookEdits(name: string, settings: DataMap, command: string) {
  const { events, head = {}, entry } = HOOK_CLIENTS[name] as HookClient;
  const hooks = settings.hooks ?? {};
  if (!isMap(hooks) || events.some((event) => !Array.isArray(hooks[event] ?? []))) return undefined;
  const lacking = events.filter(
    (event) => !new RegExp(`iori-prompt[^ ]* hook ${name}`).test(JSON.stringify(hooks[event] ?? [])),
  );
  return [
    ...Object.entries(head).flatMap(([key, value]) => (key in settings ? [] : { path: [key], value })),
    ...lacking.map((event) => ({ path: ["hooks", event, -1], value: entry(command) })),
  ];
}
