// Each client's events and replies. A client may also run another's hooks, so the event says whose form to reply in.

import type { DataMap } from "../../core/base/data.js";
import { isMap, own, toList } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";

export interface HookEvent {
  readonly kind: "start" | "stop" | "other";
  readonly session: string;
  /** Where the agent works. An editor may have several folders open. */
  readonly folders: readonly string[];
  readonly isResumed: boolean;
  /** Keeps the agent from stopping, and gives it this text. */
  reply(text: string): object;
}

const KINDS: Readonly<Record<string, HookEvent["kind"]>> = {
  sessionstart: "start",
  stop: "stop",
  agentstop: "stop",
  afteragent: "stop",
};

/** The events of Copilot's CLI have no name, and are told by their fields. */
function nameOfEvent(event: DataMap): string {
  const name = event.hook_event_name ?? event.hookEventName;
  if (typeof name === "string") return name.toLowerCase();
  if (["toolName", "prompt", "reason", "error", "agentName", "trigger"].some((key) => key in event)) return "";
  return "source" in event || "initialPrompt" in event ? "sessionstart" : "agentstop";
}

function replyTo(client: string, name: string, event: DataMap, reason: string): object {
  if ("conversation_id" in event) return { followup_message: reason };
  if (name === "afteragent") return { decision: "deny", reason };
  const block = { decision: "block", reason };
  // Only Copilot's events have a time. Its CLI reads the outer fields, and VS Code the inner ones.
  const isCopilot = name === "stop" && (client === "copilot" || (client !== "codex" && "timestamp" in event));
  return isCopilot ? { ...block, hookSpecificOutput: { hookEventName: "Stop", ...block } } : block;
}

export function eventOf(client: string, event: unknown): HookEvent {
  const session = isMap(event) && (event.conversation_id ?? event.session_id ?? event.sessionId);
  if (!isMap(event) || typeof session !== "string" || session === "")
    throw new IoriPromptError("USAGE", "the event on standard input names no session");
  const name = nameOfEvent(event);
  // A stop that a hook has put off once is let through, and so is one that the user has asked for.
  // Cursor's `loop_count` runs through a whole conversation, so there only what was already told prevents a loop.
  const isFinal = event.stop_hook_active === true || (event.status ?? "completed") !== "completed";
  const kind = own(KINDS, name) ?? "other";
  return {
    kind: kind === "stop" && isFinal ? "other" : kind,
    session,
    folders: toList(event.workspace_roots ?? event.cwd).filter(
      (each): each is string => typeof each === "string" && each !== "",
    ),
    isResumed: event.source === "resume",
    reply: (text) => replyTo(client, name, event, text),
  };
}
