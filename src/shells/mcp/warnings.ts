import { clipped } from "../../core/base/text.js";
import { hearingWarnings } from "../../project/request-warnings.js";

const MOST = { count: 12, length: 500 };

/** The result of some work, and a bounded text of its warnings, which is empty if there were none. */
export async function withWarnings<Result>(work: () => Promise<Result>): Promise<{ result: Result; warnings: string }> {
  const { result, heard } = await hearingWarnings(work);
  const rows = heard.slice(0, MOST.count).map((message) => `- ${clipped(message, MOST.length)}`);
  if (heard.length > MOST.count) rows.push(`- and ${heard.length - MOST.count} more`);
  return { result, warnings: rows.length > 0 ? `Notes and warnings:\n${rows.join("\n")}` : "" };
}
