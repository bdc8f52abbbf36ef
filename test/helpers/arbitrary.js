import fc from "fast-check";

export const SEEDED = { seed: 20_260_101, numRuns: 300 };

const PIECES = [
  "😀",
  "𠮷野家",
  "か\u3099",
  "e\u0301",
  "\r\n",
  "\n",
  "\n\n",
  " ",
  "\uFEFF",
  "{{ x }}",
  "{% if %}",
  "{#",
  "$&",
  "$1",
  "```",
  "\n```js\n",
  "\n~~~~\n",
  "</section>",
  "</spec>",
  "</specs>",
  "</section_2>",
  "-->",
  "<|endoftext|>",
  "## Heading",
  "plain words ",
];

/** Text made of what has broken such tools. */
export const awkwardText = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(""));

const section = fc.record({
  rule_id: fc.constantFrom("summary", "usage", "errors", "preamble", "notes"),
  heading: fc.oneof(fc.constantFrom("", "## A", "### B", "見出し😀"), awkwardText),
  body: fc.oneof(awkwardText, fc.constantFrom("", "the same body")),
});

/** What a ranking adds to a section. */
const ranking = fc.record(
  {
    score: fc.constantFrom(0, 0.05, 0.3, 0.3, 1),
    cited_by: fc.constant("FR-1"),
    trail: fc.array(awkwardText, { maxLength: 2 }),
    table_header: fc.constant("| a |\n|---|"),
  },
  { requiredKeys: ["score"] },
);

const rankedSpec = fc.record({
  via: fc.constantFrom("seed", "always", "sibling", "mention", "rule", "found", "attached"),
  superseded_by: fc.constantFrom("S-0", "S-1", "none"),
  sections: fc
    .array(fc.tuple(section, ranking), { maxLength: 6 })
    .map((pairs) => pairs.map(([own, more], n) => ({ ...own, ...more, start_line: 4 * n + 1, end_line: 4 * n + 3 }))),
});

const spec = fc.record({
  role: fc.constantFrom("req", "if", "other"),
  title: awkwardText,
  via: fc.constantFrom("seed", "seed", "always", "trace", "sibling", "mention", "attached"),
  sections: fc.array(section, { maxLength: 6 }),
});

const named = (specs) =>
  specs.map((rest, n) => ({ id: `S-${n}`, file: `s${n}/spec.md`, kind: "", scope: "", role: "req", ...rest }));

export const rankedBundle = fc.record({
  items: fc.array(rankedSpec, { maxLength: 5 }).map(named),
  work: fc.record({ kind: fc.constantFrom("task", "question", "spec") }),
});

export const contextBundle = fc.oneof(fc.record({ items: fc.array(spec, { maxLength: 5 }).map(named) }), rankedBundle);

const BLOCKS = [
  ...["# One", "## Two", "### Three", "Setext\n===", "Under\n---", "---", "Limit: 5", "", "  indented", "> # quoted"],
  ...["- item\n  - nested", "1. first\n2. second", "```\n# code\n\n```", "<div>\n## html", "[ref]: x.md", "**Bold:**"],
  `| a | b |\n|---|---|\n${"| 長い行 | a row of some length |\n".repeat(50)}`,
  "- a list item of some length, and more\n".repeat(120),
];

export const markdownText = fc
  .array(fc.tuple(fc.constantFrom(...BLOCKS), fc.constantFrom("\n", "\n\n")), { maxLength: 10 })
  .map((blocks) => blocks.flat().join(""))
  // A rule and then a key is front matter.
  .filter((text) => !/^\s*---\n(Limit|---)/.test(text));

const frame = fc.record({ before: awkwardText, after: awkwardText }, { requiredKeys: [] });

export const renderer = fc.oneof(
  fc.constantFrom("markdown", "cited", "xml"),
  fc.tuple(frame, frame, frame, awkwardText).map(([document, spec, section, gap]) => () => ({
    document,
    spec: () => spec,
    section: () => section,
    gap,
  })),
);

export const ordering = fc.constantFrom(
  {},
  { exclude: ["usage"], prefer: ["errors"], sections: ["notes"], roles: ["if"] },
  (entries) => entries.toReversed(),
  (entries) => entries.filter((_, n) => n % 3 !== 1).map((entry, n) => ({ ...entry, priority: (n * 7) % 5 })),
  (entries) => entries.toSorted((a, b) => a.section.index - b.section.index),
);
