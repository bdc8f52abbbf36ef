import fc from "fast-check";
import { buildPromptBundle, IoriPromptError, sectionText, toText } from "iori-prompt";
import { countTokens } from "iori-prompt/tokenizer";
import { describe, expect, test } from "vitest";
import { validate as isPromptBundle } from "../../src/core/generated/prompt-bundle.js";
import { awkwardText, contextBundle, ordering, rankedBundle, renderer, SEEDED } from "../helpers/arbitrary.js";
import { failure } from "../helpers/index.js";

const preset = fc.record({
  name: fc.constant("p"),
  systemTemplate: fc.constant("Rules."),
  userTemplate: fc.constant("Go."),
  renderer,
  ordering,
});

// Written apart from the product's own code.
const SLICE = {
  utf16: (text, start, end) => text.slice(start, end),
  codepoint: (text, start, end) => [...text].slice(start, end).join(""),
  utf8: (text, start, end) => Buffer.from(text).subarray(start, end).toString(),
};

function expectVerbatim(context, bundle) {
  const seen = [...bundle.context_items, ...bundle.metadata.dropped].map(
    ({ id, section_index }) => `${id}/${section_index}`,
  );
  expect(seen.sort()).toEqual(context.items.flatMap(({ id, sections }) => sections.map((_, n) => `${id}/${n}`)).sort());
  for (const entry of bundle.context_items.toReversed().concat(bundle.context_items)) {
    const { body } = context.items.find(({ id }) => id === entry.id).sections[entry.section_index];
    expect(SLICE[bundle.metadata.offset_unit](bundle.context_markdown, entry.start_offset, entry.end_offset)).toBe(
      body,
    );
    expect(sectionText(bundle, entry)).toBe(body);
  }
  expect(isPromptBundle(bundle), JSON.stringify(isPromptBundle.errors)).toBe(true);
}

test.each(Object.keys(SLICE))("bodies are verbatim and their %s offsets exact", (offsetUnit) => {
  const holds = (context, preset) => expectVerbatim(context, buildPromptBundle(context, { preset, offsetUnit }));
  fc.assert(fc.property(contextBundle, preset, holds), SEEDED);
});

test("inputs and the extra instruction are never run as a template", () => {
  const holds = (text, extraInstruction) => {
    const preset = { name: "p", needsContext: false, userTemplate: "<{{ text }}>" };
    const { user } = buildPromptBundle(null, { preset, inputs: { text }, extraInstruction });
    expect(user).toBe(extraInstruction ? `<${text}>\n\n${extraInstruction}` : `<${text}>`);
  };
  fc.assert(fc.property(awkwardText, awkwardText, holds), SEEDED);
});

test("the same arguments give the same bytes, whatever the order of their keys, and are not changed", () => {
  const backward = (value) =>
    Array.isArray(value)
      ? value.map(backward)
      : value && typeof value === "object"
        ? Object.fromEntries(
            Object.entries(value)
              .reverse()
              .map(([key, member]) => [key, backward(member)]),
          )
        : value;
  const holds = (context, preset) => {
    const before = JSON.stringify(context);
    const first = JSON.stringify(buildPromptBundle(context, { preset }));
    expect(JSON.stringify(buildPromptBundle(backward(context), { preset: backward(preset) }))).toBe(first);
    expect(JSON.stringify(context)).toBe(before);
  };
  fc.assert(fc.property(contextBundle, preset, holds), SEEDED);
});

describe.each([
  ["o200k", countTokens],
  ["characters", (text) => text.length],
  ["a counter that makes joined text dearer", (text) => Math.ceil(text.length ** 1.3 / 12)],
  ["a counter that makes it cheaper", (text) => Math.ceil(Math.sqrt(text.length) * 6)],
])("a budget in %s", (_, count) => {
  const sizeOf = (bundle) =>
    Math.max(count(toText(bundle)), count(bundle.system) + count(bundle.context_markdown) + count(bundle.user));

  test("that is larger keeps every cited passage that a smaller one had", () => {
    let grew = 0;
    const holds = (context, preset) => {
      const isCited = ({ id, section_index }) =>
        context.items.find((spec) => spec.id === id).sections[section_index].cited_by;
      let before = [];
      for (let maxTokens = 5; maxTokens < 600; maxTokens = Math.ceil(maxTokens * 1.3)) {
        let now = [];
        try {
          const { context_items } = buildPromptBundle(context, { preset, maxTokens, countTokens: count });
          now = context_items.filter(isCited).map(({ id, section_index }) => `${id}/${section_index}`);
        } catch (error) {
          if (error.code !== "BUDGET_TOO_SMALL") throw error;
        }
        expect(now).toEqual(expect.arrayContaining(before));
        grew += Number(before.length > 0 && now.length > before.length);
        before = now;
      }
    };
    fc.assert(fc.property(rankedBundle, preset, holds), { ...SEEDED, numRuns: 150 });
    expect(grew).toBeGreaterThan(30);
  });

  test("is never exceeded, and one that is too small gives the least that works", () => {
    let cut = 0;
    const holds = (context, preset, budget) => {
      const build = (maxTokens) => buildPromptBundle(context, { preset, maxTokens, countTokens: count });
      let maxTokens = budget;
      try {
        build(maxTokens);
      } catch (error) {
        if (!(error instanceof IoriPromptError)) throw error;
        maxTokens = Number(/would work is (\d+)/.exec(error.message)[1]);
        expect(failure(() => build(maxTokens - 1)).code).toBe("BUDGET_TOO_SMALL");
      }
      const bundle = build(maxTokens);
      expect(sizeOf(bundle)).toBeLessThanOrEqual(maxTokens);
      expectVerbatim(context, bundle);
      const lost = bundle.metadata.dropped.filter(({ reason }) => reason === "budget");
      expect(lost.filter(({ id }) => context.items.find((spec) => spec.id === id).via === "attached")).toEqual([]);
      cut += Number(lost.length > 0);
    };
    fc.assert(fc.property(contextBundle, preset, fc.nat(400), holds), SEEDED);
    expect(cut).toBeGreaterThan(30);
  });
});

test("a budget that is exactly the size of the whole drops nothing", () => {
  const holds = (context, preset) => {
    const whole = buildPromptBundle(context, { preset, countTokens, maxTokens: 1e6 });
    const maxTokens = Math.max(whole.metadata.tokens.total, countTokens(toText(whole)));
    expect(buildPromptBundle(context, { preset, countTokens, maxTokens })).toEqual(whole);
  };
  fc.assert(fc.property(contextBundle, preset, holds), SEEDED);
});
