import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CASES, score, TREE } from "./score.js";

test("each need is in one file of the tree", () => {
  const files = readdirSync(TREE, { recursive: true }).filter((file) => /\.(md|yaml)$/.test(file));
  const texts = files.map((file) => readFileSync(join(TREE, file), "utf8"));
  const needs = CASES.flatMap((testCase) => testCase.needs);
  expect(needs.filter((need) => texts.filter((text) => text.includes(need)).length !== 1)).toEqual([]);
});

// The figures of docs/work.md. Raise them when the ranking improves.
test.each([
  [900, { task: 76, question: 100, diff: 67, all: 83 }],
  [1500, { task: 95, question: 100, diff: 100, all: 98 }],
])("at %i tokens, the prompts hold at least %j percent of what the work needs", async (budget, least) => {
  const scores = await score(budget);
  for (const [kind, percent] of Object.entries(least)) expect(scores[kind], kind).toBeGreaterThanOrEqual(percent);
});
