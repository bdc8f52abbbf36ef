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

const spec = fc.record({
  role: fc.constantFrom("req", "if", "other"),
  title: awkwardText,
  via: fc.constantFrom("seed", "seed", "always", "trace", "sibling", "mention", "attached"),
  sections: fc.array(section, { maxLength: 6 }),
});

export const contextBundle = fc.array(spec, { maxLength: 5 }).map((specs) => ({
  items: specs.map((rest, n) => ({ id: `S-${n}`, file: `s${n}/spec.md`, kind: "", scope: "", ...rest })),
}));

const frame = fc.record({ before: awkwardText, after: awkwardText }, { requiredKeys: [] });

export const renderer = fc.oneof(
  fc.constantFrom("markdown", "xml"),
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
