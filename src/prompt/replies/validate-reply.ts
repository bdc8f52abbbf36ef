import { copyData, hashOf, type JsonSchema, toList } from "../../core/base/data.js";
import { attempt, IoriPromptError } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { cleanText, parseJson } from "../../core/base/text.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import type { Fault } from "../../core/schema/faults.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import { runOwnChecks } from "../../core/schema/standard.js";
import { checkSchema } from "../../core/schema/user-schema.js";
import type { TypedBundle } from "../bundle/options.js";
import { findJson, type JsonCandidate } from "./find-json.js";

/** The value in a reply, or every fault that it has. */
export type ReplyResult<Value = unknown> =
  | { ok: true; value: Value }
  | { ok: false; reason: "no_json" | "cut_off" | "malformed" | "ambiguous" | "schema"; faults: Fault[] };

const failure = (reason: Extract<ReplyResult, { ok: false }>["reason"], message: string): ReplyResult => ({
  ok: false,
  reason,
  faults: [{ path: "", message }],
});

/** By the JSON Schema, and then by the Standard Schema that it was made from, whose result is the value. */
export function judgeValue(given: unknown, schema: JsonSchema, owner: string): ReplyResult {
  const broken = checkSchema(schema, given, "output", owner);
  const { value, faults } =
    broken.length > 0 ? { value: given, faults: broken } : runOwnChecks(schema, given, `the output schema of ${owner}`);
  return faults.length > 0 ? { ok: false, reason: "schema", faults } : { ok: true, value };
}

function judge({ text, closed }: JsonCandidate, schema: JsonSchema, owner: string): ReplyResult {
  if (!closed) return failure("cut_off", "the reply is cut off: it ends inside its JSON");
  let result: ReplyResult | undefined;
  const value = attempt(
    () => copyData(parseJson(text.trim(), "the reply"), "the reply"),
    ({ message }) => {
      result = failure("malformed", message.split("\n", 1)[0] as string);
    },
  );
  if (result) return result;
  return judgeValue(value, schema, owner);
}

/** Leaves out what prose holds by the way, such as `[1]` or a sample of some config, if anything else is there. */
function attemptsAmong(candidates: readonly JsonCandidate[], schema: JsonSchema): readonly JsonCandidate[] {
  const keys = Object.keys(propertiesOf(schema)).map((key) => JSON.stringify(key));
  const opening = toList(schema.type).includes("array") ? "[" : "{";
  const filled = candidates.filter(({ text }) => opening === "[" || !/^\[[\d,\s]*\]$/.test(text));
  const ofKind = filled.filter(({ text }) => text.trimStart().startsWith(opening));
  // A schema that the model repeats has the keys too, and is not an answer.
  const answers = ofKind.filter(
    ({ text }) => "properties" in propertiesOf(schema) || !/"properties"\s*:\s*\{/.test(text),
  );
  const withKeys = answers.filter(({ text, closed }) => !closed || keys.some((key) => text.includes(key)));
  return [withKeys, ofKind, filled].find(({ length }) => length > 0) ?? [];
}

export function checkReply(preset: string, schema: JsonSchema | undefined, reply: string): ReplyResult {
  if (!schema) throw new IoriPromptError("USAGE", `preset ${preset} has no output schema to check a reply against`);
  if (typeof reply !== "string") throw new IoriPromptError("USAGE", "the reply must be a string");
  enforce("json", reply.length, "the reply");
  const owner = `preset ${preset}`;
  checkSchema(schema, null, "output", owner);

  const found = findJson(cleanText(reply));
  const attempts = found[0]?.text.trim() === reply.trim() ? found : attemptsAmong(found, schema);
  const judged = attempts
    .slice(-100)
    .map((candidate) => ({ text: candidate.text, result: judge(candidate, schema, owner) }));
  const last = judged.at(-1)?.result;
  if (!last) return failure("no_json", reply.trim() ? "the reply holds no JSON" : "the reply is empty");
  if (!last.ok && last.reason === "cut_off") return last;
  const answers = new Set(judged.flatMap(({ text, result }) => (result.ok ? hashOf(JSON.parse(text.trim())) : [])));
  if (answers.size > 1) return failure("ambiguous", `the reply holds ${answers.size} different answers`);
  // A right last attempt stands, as after a correction. Else the longest is the answer, and the rest are asides.
  return last.ok ? last : judged.reduce((a, b) => (b.text.length >= a.text.length ? b : a)).result;
}

/**
 * Finds the JSON in a model's reply (bare, fenced, or with prose around it) and checks it against the bundle's output
 * schema. It repairs nothing. A wrong reply is a result, and a bundle with no output schema is an error.
 *
 * @typeParam Value - What the schema describes. It comes from a Standard Schema, or else is taken on trust.
 */
export function validateReply<Value = unknown>(
  bundle: TypedBundle<Value> | PromptBundle,
  text: string,
): ReplyResult<Value> {
  return checkReply(bundle.preset, bundle.metadata.output_schema, text) as ReplyResult<Value>;
}
