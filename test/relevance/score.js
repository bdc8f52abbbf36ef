// The share of what each piece of work needs that its prompt holds. `node test/relevance/score.js` prints the figures.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { toText } from "iori-prompt";
import { loadProject } from "iori-prompt/project";
import yaml from "js-yaml";

export const TREE = join(import.meta.dirname, "tree");
export const CASES = yaml.load(readFileSync(join(import.meta.dirname, "cases.yaml"), "utf8"));

const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/** In percent, by kind of work and over all cases. */
export async function score(maxTokens) {
  const project = await loadProject({ root: TREE, config: false });
  const results = [];
  for (const { seed, query, diff, needs } of CASES) {
    const context = await project.context(seed ? [seed] : [], { query, diff });
    const prompt = toText(await project.prompt(context, { maxTokens }));
    results.push({ kind: context.work.kind, met: mean(needs.map((need) => Number(prompt.includes(need)))) });
  }
  const percent = (some) => Math.round(100 * mean(some.map(({ met }) => met)));
  const ofKind = (kind) => percent(results.filter((result) => result.kind === kind));
  return { task: ofKind("task"), question: ofKind("question"), diff: ofKind("diff"), all: percent(results) };
}

if (process.argv[1] === import.meta.filename)
  for (const budget of [900, 1500]) console.log(budget, await score(budget));
