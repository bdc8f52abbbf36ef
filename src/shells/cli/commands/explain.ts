import { groupBy } from "../../../core/base/data.js";
import { listOf } from "../../../core/base/near-match.js";
import { printable } from "../../../core/base/text.js";
import {
  type Explanation,
  explanationOf,
  explanationSummary,
  labelOf,
  rankerHelpOf,
} from "../../../prompt/bundle/explanation.js";
import { frozenPage } from "../../preview/frozen-page.js";
import { buildFromFlags, type PromptFlags } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";
import { cell, table } from "../table.js";

function explainTable(explanation: Explanation): string {
  const rows = explanation.specs.flatMap(({ id, why, sections }) =>
    sections.map((section, place) => [
      place === 0 ? id : "",
      cell(labelOf(section), 44),
      section.start_line ? `${section.start_line}-${section.end_line}` : "",
      section.tokens,
      section.reason ? `no: ${section.reason}` : "yes",
      cell(section.why, 64),
      place === 0 ? why : "",
    ]),
  );
  return `${table(["spec", "section", "lines", "tokens", "in", "why", "brought by"], rows)}\n${printable([...rankerHelpOf(explanation), explanationSummary(explanation)].join("\n"))}\n`;
}

export async function explain(shell: Shell<PromptFlags>): Promise<Result> {
  const workspace = await shell.open();
  const countTokens = await workspace.counter();
  const build = await buildFromFlags({ ...shell, open: async () => workspace }, { countTokens });
  const explanation = explanationOf(build, countTokens);
  const { withCode, codeMap, format } = shell.flags;
  const passed_over = withCode || codeMap ? await (await workspace.survey()).passedOver() : undefined;
  const passed = Array.from(
    groupBy(passed_over ?? [], ({ why }) => [why]),
    ([why, some]) =>
      `passed over (${why}): ${listOf(
        some.map(({ file }) => file),
        5,
      )}\n`,
  );
  return {
    json: { ...explanation, passed_over },
    text: () =>
      format === "html" ? frozenPage(build, explanation) : explainTable(explanation) + printable(passed.join("")),
  };
}
