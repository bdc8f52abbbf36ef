import fc from "fast-check";
import picomatch from "picomatch/posix.js";
import { expect, test } from "vitest";
import { globMatcher, pathMatcher } from "../../src/core/base/glob.ts";
import { SEEDED } from "../helpers/arbitrary.js";

const joined = (parts, maxLength) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((some) => some.join(""));
const PLAIN = ["a", "b", "ab", ".", "/", "-", "仕"];
const globs = joined(
  [
    ...PLAIN,
    "*",
    "**",
    "?",
    "{a,b}",
    "{a,}",
    "{ab,b/a}",
    "{a..c}",
    "[ab]",
    "(a|b)",
    "?(a)",
    "!(a)",
    "+",
    "\\",
    "./",
    "{",
    "]",
  ],
  5,
);
const paths = joined(PLAIN, 5);

test("the quick look before a glob is compiled never changes what it matches", () => {
  const agrees = (glob, some) => {
    fc.pre(!/^!(?!\()/.test(glob));
    const [pattern, matches] = [picomatch.makeRe(glob, { dot: true }), globMatcher(glob)];
    for (const path of some) expect(matches(path), `${glob} on ${path}`).toBe(path === glob || pattern.test(path));
  };
  fc.assert(fc.property(globs, fc.array(paths, { minLength: 40, maxLength: 40 }), agrees), {
    ...SEEDED,
    numRuns: 1500,
  });
});

test("a path matches by its name, by a folder above it or as a whole, in any letter case", () => {
  const matches = pathMatcher(["*.{lock,snap}", "vendor", "/docs/*/old", "!keep.lock"]);
  const files = ["a/B.LOCK", "x/Vendor/y/z.js", "docs/v1/old/a.md", "a/docs/v1/old/a.md", "vendors/z.js", "keep.lock"];
  expect(files.filter(matches)).toEqual(files.slice(0, 3));
});
