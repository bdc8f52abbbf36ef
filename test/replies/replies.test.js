import fc from "fast-check";
import { buildPromptBundle, validateReply } from "iori-prompt";
import { expect, test } from "vitest";
import { SEEDED } from "../helpers/arbitrary.js";
import { failure } from "../helpers/index.js";

const bundleFor = (outputSchema) =>
  buildPromptBundle(null, { preset: { name: "p", needsContext: false, userTemplate: "x", outputSchema } });
const bundle = bundleFor({
  type: "object",
  required: ["verdict"],
  properties: { verdict: { enum: ["yes", "no"] }, note: { type: "string", default: "filled" }, inner: {} },
});
const value = { verdict: "yes", note: 'a "}" and ```json\n{ too' };
const json = JSON.stringify(value, null, 2);

test.each([
  ["bare", json],
  ["with a BOM and CRLF", `\uFEFF\`\`\`json\r\n${json.replaceAll("\n", "\r\n")}\r\n\`\`\`\r\n`],
  ["fenced, with prose", `Here it is [1]:\n\n\`\`\`json\n${json}\n\`\`\`\nUse {care}, and see [the notes](x).`],
  ["in a fence that is never closed", `\`\`\`\n${json}`],
  ["on the line of its fence", `\`\`\`json ${JSON.stringify(value)}\`\`\``],
  ["in prose", `結果は次のとおりです：${json} 以上です。`],
  ["after other code", `\`\`\`js\nconst a = { b: "{" };\n\`\`\`\n\`\`\`json\n${json}\n\`\`\``],
  ["after a draft in its reasoning", `<think>maybe {"verdict": "no"}</think>\n${json}`],
  ["before an aside", `${json}\nThe config was {"debug": true}.`],
  ["given twice", `${json}\nAgain: ${json}`],
])("finds a reply that is %s", (_, reply) => expect(validateReply(bundle, reply)).toEqual({ ok: true, value }));

test.each([
  ["", "no_json"],
  ["I cannot help with that [1].", "no_json"],
  ['{"inner": {"verdict": "yes"}, "note": "unfini', "cut_off"],
  ['Like {"verdict": "no"}. Mine:\n```json\n{"verdict": "y', "cut_off"],
  ['{"inner": {"verdict": "yes"},}', "malformed"],
  ["{'verdict': 'yes'}", "malformed"],
  ['{"verdict": "yes"} or {"verdict": "no"}', "ambiguous"],
  ['Here: [{"verdict": "yes"}]', "schema"],
  ["[".repeat(200_000), "cut_off"],
  [`${"[".repeat(5000)}${"]".repeat(5000)}`, "malformed"],
])("repairs nothing: %#", (reply, reason) => expect(validateReply(bundle, reply)).toMatchObject({ ok: false, reason }));

test("gives every fault with its path, and fills in no default", () => {
  expect(validateReply(bundle, '{"note": 1}').faults.map(({ path }) => path)).toEqual(["/verdict", "/note"]);
  expect(validateReply(bundle, '{"verdict": "no"}').value).toEqual({ verdict: "no" });
});

test("takes a list, draft-07 tuples and formats", () => {
  const tuple = bundleFor({
    type: "array",
    items: [
      { type: "string", format: "date" },
      { type: "string", format: "made-up" },
    ],
  });
  expect(validateReply(tuple, 'So: ["2030-01-01", "x"]').ok).toBe(true);
  expect(validateReply(tuple, '["soon"]').faults).toMatchObject([{ path: "/0" }]);
});

test("a bundle with no output schema is an error", () =>
  expect(failure(() => validateReply(bundleFor(undefined), "{}")).code).toBe("USAGE"));

test("any reply gives a result, and no part of a reply that is cut off passes", () => {
  const piece = fc.constantFrom(
    "{",
    "}",
    "[",
    "]",
    '"',
    "\\",
    ":",
    ",",
    '"verdict"',
    '"yes"',
    "1",
    "null",
    "\n```\n",
    "\n```json\n",
    "<think>",
    "</think>",
    "文",
    " ",
    "\r\n",
  );
  const holds = (pieces) => {
    const result = validateReply(bundle, pieces.join(""));
    expect(result.ok ? result.value.verdict : result.faults[0].message).toBeTruthy();
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 14 }), holds), {
    ...SEEDED,
    numRuns: Number(process.env.FUZZ_RUNS ?? 3000),
  });
  const whole = JSON.stringify({ inner: { verdict: "no" }, ...value });
  for (let end = 1; end < whole.length; end++)
    expect(validateReply(bundle, `Sure: ${whole.slice(0, end)}`).reason).toBe("cut_off");
});

test("a deep reply to a recursive anyOf is checked, right or wrong", () => {
  const branchOf = (op) => ({
    type: "object",
    required: ["op"],
    properties: { op: { const: op }, arg: { $ref: "#" } },
  });
  const outputSchema = { anyOf: [...["a", "b", "c", "d", "e"].map(branchOf), { type: "number" }] };
  const bundle = buildPromptBundle(null, {
    preset: { name: "sum", needsContext: false, userTemplate: "x", outputSchema },
  });
  const nested = (leaf) => `${'{"op":"e","arg":'.repeat(40)}${leaf}${"}".repeat(40)}`;
  expect([7, '"seven"'].map((leaf) => validateReply(bundle, nested(leaf)).ok)).toEqual([true, false]);
});
