// What an agent is told of its change.

import { IoriPromptError } from "../../core/base/error.js";
import { clipped, oneLine } from "../../core/base/text.js";
import { toText } from "../../prompt/bundle/to-text.js";
import type { Workspace } from "../workspace.js";
import type { Teller } from "./session.js";

/** This fits what every client passes on. */
const MOST = { tokens: 2000, bytes: 8000, requirements: 10, gaps: 8, characters: 500 };
/** To interrupt an agent takes more than to list a requirement. */
const LEAST_SCORE = 0.6;

export async function reminderOf(workspace: Workspace, diff: Buffer, told: ReadonlySet<string>): ReturnType<Teller> {
  const { governing = [], gaps } = (await workspace.trace(undefined, { diff }, "reminder")).result;
  const linesAt = await workspace.lineReader();
  const requirements = governing
    .filter(({ sure, score }) => sure || score >= LEAST_SCORE)
    .map(({ id, file, start_line, end_line, at, sure = false, verdict, stale }) => ({
      key: `${file} ${id}`,
      id,
      place: `${file}:${start_line}`,
      text: clipped(oneLine(linesAt(file, start_line, end_line)).replace(/^[-*#\s]+(?=\S)|\*\*/g, ""), MOST.characters),
      at,
      sure,
      broken: verdict === "broken" && !stale,
    }))
    .filter(({ key }) => !told.has(key));
  const untold = gaps
    .map(({ kind, file, line, message }) => ({ key: `${file} ${message}`, kind, place: `${file}:${line}`, message }))
    .filter(({ key }) => !told.has(key));
  const all = [...untold.slice(0, MOST.gaps), ...requirements.slice(0, MOST.requirements)];

  for (let count = all.length; count > 0; count--) {
    const some = all.slice(0, count);
    const inputs = {
      requirements: some.filter((each) => "id" in each),
      gaps: some.filter((each) => "kind" in each),
      more: untold.length + requirements.length - count,
    };
    const text = toText((await workspace.build(null, { preset: "default.hook", inputs })).bundle).trim();
    const bytes = Buffer.byteLength(text);
    if (bytes < MOST.tokens || (bytes < MOST.bytes && (await workspace.counter())(text) < MOST.tokens))
      return { text, keys: some.map(({ key }) => key) };
  }
  if (all.length > 0)
    throw new IoriPromptError("BUDGET_TOO_SMALL", `default.hook gives over ${MOST.tokens} tokens for one requirement`);
  return undefined;
}
