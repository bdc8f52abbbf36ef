import { buildPromptBundle } from "iori-prompt";
import { expect, test } from "vitest";
import { failure, item, places } from "../helpers/index.js";

// Only the letter Z counts, so that a section's cost is plain to see.
const countTokens = (text) => text.split("Z").length - 1;
const z = (count) => "Z".repeat(count);
const build = (items, maxTokens, ordering) =>
  buildPromptBundle({ items }, { preset: { name: "p", userTemplate: "Go.", ordering }, maxTokens, countTokens });
const kept = (...args) => places(build(...args).context_items);
const linked = (via, rest) => ({ via, distance: 1, ...rest });

/** The sections in the order in which a growing budget takes them. Each must cost 1. */
function priorities(items, ordering) {
  const total = items.flatMap(({ sections }) => sections).length;
  return [...new Set(Array.from({ length: total }, (_, n) => kept(items, n + 1, ordering)).flat())];
}

test("rules print seeds, always files, neighbours by distance and role, and attachments", () => {
  const items = [
    item("diff", { a: "" }, { via: "attached", distance: 0 }),
    item("far", { a: "" }, linked("link", { distance: 2, role: "req" })),
    item("other", { a: "", usage: "" }, linked("link")),
    item("req", { a: "" }, linked("link", { role: "req" })),
    item("guide", { a: "" }, { via: "always" }),
    item("seed", { preamble: "", a: "", usage: "", if_summary: "" }),
  ];
  const bundle = build(items, undefined, { roles: ["req"], sections: ["*summary"], exclude: ["usage"] });
  expect(places(bundle.context_items)).toEqual([
    "seed.preamble",
    "seed.if_summary",
    "seed.a",
    "seed.usage",
    "guide.a",
    "req.a",
    "other.a",
    "far.a",
    "diff.a",
  ]);
  expect(bundle.metadata.dropped).toMatchObject([{ id: "other", rule_id: "usage", reason: "ordering" }]);
});

test("a budget takes sections in the documented order", () => {
  const items = [
    item("s1", { usage: "Z", a: "Z", summary: "Z" }),
    item("s2", { overview: "Z", a: "Z" }),
    item("task", { summary: "Z", a: "Z" }, { focus: "T1" }),
    item("guide", { a: "Z" }, { via: "always" }),
    item("weak", { summary: "Z" }, linked("mention")),
    item("n", { summary: "Z", a: "Z", errors: "Z" }, linked("trace")),
    item("plan", { summary: "Z", a: "Z", errors: "Z" }, linked("sibling")),
    item("spec", { summary: "Z", a: "Z" }, linked("sibling")),
  ];
  expect(priorities(items, { prefer: ["errors"], exclude: ["usage"] }).join(" ")).toBe(
    "s1.summary s2.overview task.summary s1.a s2.a s1.usage guide.a n.summary plan.summary spec.summary weak.summary plan.errors spec.a plan.a task.a n.errors n.a",
  );
});

test("between seeds, a preferred section counts for half", () => {
  const body = `Z${"text ".repeat(40)}`;
  const items = [
    item("s1", { a: body, b: body, c: body }),
    item("s2", { errors_1: body, errors_2: body, errors_3: body }),
  ];
  expect(priorities(items, {}).slice(2, 4)).toEqual(["s1.b", "s2.errors_2"]);
  expect(priorities(items, { prefer: ["errors*"] }).slice(2, 4)).toEqual(["s2.errors_2", "s1.b"]);
});

test("a seed skips what does not fit, a neighbour stops there, and each hole is marked once", () => {
  const sections = { summary: "Z", big: z(9), bigger: z(10), small: "Z" };
  const bundle = build([item("s", sections), item("n", sections, linked("link"))], 5);
  expect(places(bundle.context_items)).toEqual(["s.summary", "s.small", "n.summary"]);
  expect(bundle.context_markdown).toBe(
    "<!-- s -->\n# [s]\n\n## summary\nZ\n\n[… omitted]\n\n## small\nZ\n\n<!-- n -->\n# [n]\n\n## summary\nZ\n\n[… omitted]",
  );
});

test("a split section loses its later parts too, and a bare heading goes only with its part", () => {
  const part = (heading, body) => ({ rule_id: "rules", heading, body });
  const items = [
    item("s", [
      { rule_id: "summary", heading: "## Summary", body: "Z" },
      part("## Rules", ""),
      part("### One", z(3)),
      part("### Two", z(9)),
      part("", "Z"),
    ]),
  ];
  const indexes = (budget) => build(items, budget).context_items.map(({ section_index }) => section_index);
  expect([indexes(3), indexes(6), indexes(14)]).toEqual([[0], [0, 1, 2], [0, 1, 2, 3, 4]]);
});

test("a policy's priority decides what is kept, and its order what is printed", () => {
  const ordering = (_, { order }) =>
    order({})
      .toReversed()
      .map((entry) => (entry.section.rule_id === "c" ? { ...entry, priority: 99 } : entry));
  expect(kept([item("s", { summary: "Z", b: "Z", c: "Z" })], 2, ordering)).toEqual(["s.c", "s.summary"]);
});

test("attachments are never cut", () => {
  const items = [item("s", { a: z(2) }), item("diff", { a: z(7) }, { via: "attached" })];
  expect(kept(items, 8)).toEqual(["diff.a"]);
  expect(failure(() => build(items, 6)).message).toBe(
    "a budget of 6 tokens is too small for the attachments\n  The least that would work is 7.",
  );
});
