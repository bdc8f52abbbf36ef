// Puts what an agent should hear into words, within what its client passes on.
import { IoriPromptError } from "../../core/base/error.js";
import { reminderFor } from "../../engine/queries/reminder.js";
import { toText } from "../../prompt/bundle/to-text.js";
import type { Workspace } from "../workspace.js";
import type { Teller } from "./session.js";

/** This fits what every client passes on. */
const MOST = { tokens: 2000, bytes: 8000, requirements: 10, gaps: 8 };

export async function reminderOf(workspace: Workspace, diff: Buffer, told: ReadonlySet<string>): ReturnType<Teller> {
  const { requirements, stale, gaps } = reminderFor(diff, told, await workspace.specSettings());
  const untold = gaps
    .map(({ kind, file, line, message }) => ({ key: `${file} ${message}`, kind, place: `${file}:${line}`, message }))
    .filter(({ key }) => !told.has(key));
  const all = [...untold.slice(0, MOST.gaps), ...requirements.slice(0, MOST.requirements)];
  if (all.length + stale.length === 0) return undefined;

  for (let count = all.length; count >= Math.min(all.length, 1); count--) {
    const some = all.slice(0, count);
    const inputs = {
      requirements: some.filter((each) => "id" in each),
      gaps: some.filter((each) => "kind" in each),
      stale: stale.length,
      more: untold.length + requirements.length - count,
    };
    const text = toText((await workspace.build(null, { preset: "default.hook", inputs })).bundle).trim();
    const bytes = Buffer.byteLength(text);
    if (bytes < MOST.tokens || (bytes < MOST.bytes && (await workspace.counter())(text) < MOST.tokens))
      return { text, keys: [...some.map(({ key }) => key), ...stale] };
  }
  throw new IoriPromptError("BUDGET_TOO_SMALL", `default.hook gives over ${MOST.tokens} tokens for one requirement`);
}
