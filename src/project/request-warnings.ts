import { AsyncLocalStorage } from "node:async_hooks";

const ofRequest = new AsyncLocalStorage<Set<string>>();

/** Keeps a warning for the request that caused it, whatever else the server is doing. */
export const noteWarning = (message: string): void => void ofRequest.getStore()?.add(message);

/** The result of some work, and its warnings. */
export async function hearingWarnings<Result>(
  work: () => Promise<Result>,
): Promise<{ result: Result; heard: string[] }> {
  const heard = new Set<string>();
  return { result: await ofRequest.run(heard, work), heard: [...heard] };
}
