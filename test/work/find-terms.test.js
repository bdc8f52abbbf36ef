import fc from "fast-check";
import { expect, test } from "vitest";
import { findTerms } from "../../src/engine/words/find-terms.ts";
import { SEEDED } from "../helpers/arbitrary.js";

const joined = (parts, minLength, maxLength) =>
  fc.array(fc.constantFrom(...parts), { minLength, maxLength }).map((some) => some.join(""));

test("one pass counts each term as often as a search for it alone does", () => {
  const terms = fc.uniqueArray(joined(["a", "b", "仕"], 1, 4), { minLength: 1, maxLength: 6 });
  const texts = fc.array(joined(["a", "A", "b", "仕", "Ａ", " ", "\n"], 0, 60), { minLength: 1, maxLength: 3 });
  const property = fc.property(terms, texts, (wanted, all) => {
    const files = all.map((text) => ({ file: "x", bytes: Buffer.from(text) }));
    const expected = wanted.map((term) => {
      const counts = all.map((text) => text.normalize("NFKC").match(new RegExp(`(?=${term})`, "gi"))?.length ?? 0);
      return { places: [...counts.keys()].filter((place) => counts[place] > 0), times: counts.filter(Boolean) };
    });
    expect(findTerms(files, wanted)).toEqual(expected);
  });
  fc.assert(property, { ...SEEDED, numRuns: 300 });
});
