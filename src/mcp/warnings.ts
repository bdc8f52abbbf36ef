import { AsyncLocalStorage } from "node:async_hooks";
import { clipped } from "../base/text.js";

const MOST = { count: 12, length: 500 };

const ofRequest = new AsyncLocalStorage<Set<string>>();

/** Keeps a warning for the request that caused it, whatever else the server is doing. */
export const noteWarning = (message: string): void => void ofRequest.getStore()?.add(message);

/** The result of some work, and a bounded text of its warnings, which is empty if there were none. */
export async function withWarnings<Result>(work: () => Promise<Result>): Promise<{ result: Result; warnings: string }> {
  const heard = new Set<string>();
  const result = await ofRequest.run(heard, work);
  const rows = [...heard].slice(0, MOST.count).map((message) => `- ${clipped(message, MOST.length)}`);
  if (heard.size > MOST.count) rows.push(`- and ${heard.size - MOST.count} more`);
  return { result, warnings: rows.length > 0 ? `Notes and warnings:\n${rows.join("\n")}` : "" };
}
