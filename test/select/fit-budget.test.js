import { expect, test } from "vitest";
import { fitBudget } from "../../src/core/select/fit-budget.js";

/** A seed of ten sections, as entries in their order of priority. */
function tenEntries() {
  const sections = [..."abcdefghij"].map((rule_id, index) => ({
    rule_id,
    heading: "## x",
    level: 2,
    body: "x",
    index,
  }));
  const item = { id: "s", via: "seed", sections };
  return sections.map((section) => ({ item, section }));
}

const keptOf = (budget, meter) =>
  [...fitBudget(tenEntries(), budget, meter, { kind: "spec" }).kept].map(({ section }) => section.rule_id).join("");

test("later rounds use the room that high estimates left", () => {
  expect(keptOf(80, { cost: () => 20, measure: ({ size }) => size * 10 })).toBe("abcdefg");
});

test("what low estimates let in is given back, the least wanted first", () => {
  expect(keptOf(45, { cost: () => 9, measure: ({ size }) => size * 10 })).toBe("abcd");
});
