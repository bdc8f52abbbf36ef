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
import { cell, padded } from "../table.js";

const WIDTH = { all: 100, label: 26 };
/** Of what is left out, only so many are listed, unless all are asked for. */
const MOST_OUT = 20;

type Section = Explanation["specs"][number]["sections"][number];

function explainText(explanation: Explanation, listsAll: boolean): string {
  const all = explanation.specs.flatMap(({ sections }) => sections);
  const out = all
    .filter(({ included }) => !included)
    .sort((a, b) => Number(b.reason === "budget") - Number(a.reason === "budget") || (b.score ?? 0) - (a.score ?? 0));
  const near = new Set(listsAll ? out : out.slice(0, MOST_OUT));
  const rowOf = (section: Section) => {
    const place = section.start_line ? `${section.start_line}-${section.end_line}` : "";
    const why = section.reason === "budget" ? `no room; ${section.why}` : section.why;
    const label = padded(cell(labelOf(section), WIDTH.label), WIDTH.label);
    const start = `${place.padStart(11)} ${`${section.tokens}`.padStart(5)}  `;
    return `${start}${label}  ${cell(why, WIDTH.all - start.length - WIDTH.label - 2)}`.trimEnd();
  };
  const part = (title: string, isListed: (section: Section) => boolean) => {
    const rows = explanation.specs.flatMap(({ id, why, sections }) =>
      sections.some(isListed)
        ? [
            `${id}  ${cell(`(${why})`, Math.max(WIDTH.all - id.length - 2, 20))}`,
            ...sections.filter(isListed).map(rowOf),
          ]
        : [],
    );
    return rows.length > 0 ? [title, ...rows, ""] : [];
  };
  const rows = [
    ...part("In the prompt, each with its lines and its tokens:", ({ included }) => included),
    ...part("Left out:", (section) => near.has(section)),
    ...(out.length > near.size ? [`${out.length - near.size} more are left out. --verbose lists them all.`] : []),
    ...rankerHelpOf(explanation),
    explanationSummary(explanation).replace("; ", ";\n"),
  ];
  return printable(`${rows.join("\n")}\n`);
}

export async function explain(shell: Shell<PromptFlags>): Promise<Result> {
  const warnings: string[] = [];
  const workspace = await shell.open({
    onWarning(message) {
      warnings.push(message);
      shell.warn(message);
    },
  });
  const countTokens = await workspace.counter();
  const build = await buildFromFlags({ ...shell, open: async () => workspace }, { countTokens });
  const explanation = explanationOf(build, countTokens);
  const { withCode, codeMap, format } = shell.flags;
  const passed_over = withCode || codeMap ? await (await workspace.survey()).skipped() : undefined;
  const passed = Array.from(
    groupBy(passed_over ?? [], ({ why }) => [why]),
    ([why, some]) =>
      `skipped (${why}): ${listOf(
        some.map(({ file }) => file),
        5,
      )}\n`,
  );
  return {
    json: { ...explanation, passed_over },
    text: () =>
      format === "html"
        ? frozenPage(build, explanation, warnings)
        : explainText(explanation, shell.flags.verbose === true) + printable(passed.join("")),
  };
}
