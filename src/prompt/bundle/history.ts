import { isMap, sumOf } from "../../core/base/data.js";
import { enforce } from "../../core/base/limits.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import { describeValue, type Fault, refuse } from "../../core/schema/faults.js";

function faultsOfTurn(turn: unknown, place: number): Fault[] {
  const fault = (key: string, wanted: string, value: unknown) => [
    { path: `/${place}${key}`, message: `must be ${wanted}, not ${describeValue(value)}` },
  ];
  if (!isMap(turn)) return fault("", "a map of role and content", turn);
  if (turn.role !== "user" && turn.role !== "assistant") return fault("/role", '"user" or "assistant"', turn.role);
  return typeof turn.content === "string" ? [] : fault("/content", "a string", turn.content);
}

/** A caller's history, checked, and a copy. Only a preset can speak as the system. */
export function readHistory(history: unknown = []): Turn[] {
  const turns: Turn[] = Array.isArray(history) ? history : [];
  enforce("turns", turns.length, "the history");
  const faults =
    turns === history
      ? Array.from(turns, faultsOfTurn).flat()
      : [{ path: "", message: `must be a list, not ${describeValue(history)}` }];
  refuse(faults, "INPUT_INVALID", "the history is not valid");
  enforce(
    "history",
    sumOf(turns, ({ content }) => content.length),
    "the history",
  );
  return turns.map(({ role, content }) => ({ role, content }));
}
