import fc from "fast-check";
import { expect, test } from "vitest";
import { findNeedles } from "../../src/engine/words/needles.ts";
import { SEEDED } from "../helpers/arbitrary.js";

const joined = (parts, minLength, maxLength) =>
  fc.array(fc.constantFrom(...parts), { minLength, maxLength }).map((some) => some.join(""));

test("one pass counts each needle as often as a search for it alone does", () => {
  const needles = fc.uniqueArray(joined(["a", "b", "仕"], 1, 4), { minLength: 1, maxLength: 6 });
  const texts = fc.array(joined(["a", "A", "b", "仕", "Ａ", " ", "\n"], 0, 60), { minLength: 1, maxLength: 3 });
  const property = fc.property(needles, texts, (wanted, all) => {
    const files = all.map((text) => ({ file: "x", bytes: Buffer.from(text) }));
    const expected = wanted.map((needle) => {
      const counts = all.map((text) => text.normalize("NFKC").match(new RegExp(`(?=${needle})`, "gi"))?.length ?? 0);
      return { places: [...counts.keys()].filter((place) => counts[place] > 0), times: counts.filter(Boolean) };
    });
    expect(findNeedles(files, wanted)).toEqual(expected);
  });
  fc.assert(property, { ...SEEDED, numRuns: 300 });
});
