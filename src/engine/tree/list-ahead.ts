// Git takes about as long to list a large tree as a server takes to search it, so the two are done side by side.

import type { OnWarning } from "../../core/base/error.js";
import { listFilesAside } from "../io/git/files.js";
import { ignoreJudge } from "../io/ignored.js";
import { keptList } from "../io/kept-walk.js";
import type { SpecSettings } from "./settings.js";

/**
 * Asks a question of the tree. Git lists the files while the engine loads. A program that has asked before does not wait
 * for the list: it goes by the last one, and keeps the answer only if the new one is the same. Where a ranker would be
 * shown the files, it does wait, for one of them may be ignored by now.
 */
export async function withListAhead<Engine, Result>(
  settings: SpecSettings,
  load: () => Promise<Engine>,
  ask: (engine: Engine, settings: SpecSettings) => Result | Promise<Result>,
  hasRanker: boolean,
): Promise<Result> {
  const { root, warn, tell } = settings;
  const listing = listFilesAside(root);
  const engine = await load();
  const askBy = async (listed: Buffer | undefined, voices = { warn, tell }) =>
    ask(engine, { ...settings, ...voices, isIgnored: ignoreJudge(root, voices.warn, listed) });

  const last = hasRanker ? undefined : keptList(settings);
  const held: (() => void)[] = [];
  const holding = (say: OnWarning) => (message: string) => void held.push(() => say(message));
  const guess = last && askBy(last, { warn: holding(warn), tell: holding(tell) });
  const [listed] = await Promise.all([listing, guess?.catch(() => {})]);
  if (!guess || !listed?.equals(last)) return askBy(listed);
  for (const say of held) say();
  return guess;
}
