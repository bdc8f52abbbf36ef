import { stripVTControlCharacters } from "node:util";
import type { DataMap, JsonSchema } from "../../core/base/data.js";
import { isMap, toList } from "../../core/base/data.js";
import { attempt, IoriPromptError } from "../../core/base/error.js";
import { clipped, inert, parseJson } from "../../core/base/text.js";
import { propertiesOf } from "../../core/schema/inputs.js";

// A command such as curl prints a provider's whole response, and not only the model's words.

/** Where each provider, and each agent's JSON output, has the text. `*` is each member of a list. */
const PATHS = [
  "choices.0.message.content",
  "output.*.content.*.text",
  "content.*.text",
  "candidates.0.content.parts.*.text",
  "message.content",
  "response",
  "result",
];

function textsAt(value: unknown, [key, ...rest]: readonly string[]): string[] {
  if (key === undefined) return typeof value === "string" ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  const isThought = (part: unknown) => isMap(part) && (part.thought === true || part.type === "reasoning");
  const members = key === "*" ? toList<unknown>(value).filter((part) => !isThought(part)) : [(value as DataMap)[key]];
  return members.flatMap((member) => textsAt(member, rest));
}

/** The reply in a command's output. What has a key of the `schema` that was asked for is no wrapper. */
export function unwrapped(printed: string, schema: JsonSchema | undefined): string {
  const output = stripVTControlCharacters(printed);
  const data = attempt(
    () => parseJson(output, "the reply"),
    () => {},
  );
  if (!isMap(data) || Object.keys(propertiesOf(schema ?? {})).some((key) => key in data)) return output;
  const text = PATHS.map((path) => textsAt(data, path.split(".")).join("")).find(Boolean);
  const [refusal] =
    data.is_error === true ? [text] : [...textsAt(data, ["error", "message"]), ...textsAt(data, ["error"])];
  if (refusal)
    throw new IoriPromptError("MODEL_FAILED", `the provider answered with an error: ${clipped(inert(refusal), 500)}`);
  if (data.response === "") throw new IoriPromptError("MODEL_FAILED", "the model's reply is empty");
  return text ?? output;
}
