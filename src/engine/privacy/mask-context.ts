import { isMap, mapValues } from "../../core/base/data.js";
import { isProse } from "../../core/base/names.js";
import type { Item, ReadContext } from "../../core/contracts/context.js";
import { codeLinesOf } from "./mask-text.js";
import { type PlacedHazard, type Privacy, report } from "./policy.js";
import { maskSecrets } from "./secrets.js";

function textsIn(value: unknown, texts: string[] = []): string[] {
  if (typeof value === "string") texts.push(value);
  else if (typeof value === "object" && value !== null)
    for (const member of Object.values(value)) textsIn(member, texts);
  return texts;
}

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return value.map((member) => mapTexts(member, change)) as Value;
  return isMap(value) ? (mapValues(value, (member) => mapTexts(member, change)) as Value) : value;
}

/** A ContextBundle that was given to us, masked in all its fields. `isExempt` items were made with secrets allowed. */
export function maskContext(
  context: ReadContext,
  privacy: Privacy,
  isExempt: (place: number) => boolean = () => false,
): ReadContext {
  if (context.items.length > 0 && context.items.every((_, place) => isExempt(place))) return context;
  // Another tool may have cut a key in two.
  const options = { ...privacy, isFragment: true };
  const isCodeItem = ({ role, file }: Pick<Item, "role" | "file">) => role === "code" && !isProse(file);
  const hasSecrets = (value: unknown, isCode: boolean) =>
    maskSecrets(textsIn(value).join("\n\0\n"), { ...options, isCode }).secrets.length > 0;
  // One scan of it all is much quicker than one of each field, and most bundles have no secret.
  if (
    privacy.secrets === "allow" ||
    !(hasSecrets(context, false) || hasSecrets(context.items.filter(isCodeItem), true))
  )
    return context;

  const found = new Map<string, PlacedHazard>();
  const masker = (file: string, lineOf: (line: number, text: string) => number, code?: string) => (text: string) => {
    const masked = maskSecrets(text, { ...options, isCode: text === code && codeLinesOf(text) });
    for (const { line, kind } of masked.secrets) {
      const hazard = { file, line: lineOf(line, text), kind };
      found.set(JSON.stringify(hazard), hazard);
    }
    return masked.text;
  };
  const maskItem = ({ sections, ...rest }: Item): Item => ({
    ...mapTexts(rest, masker(rest.file, Number)),
    sections: sections.map((section) => {
      const { start_line = 1, end_line, body } = section;
      const bodyStart = end_line === undefined ? start_line : Math.max(end_line - body.split("\n").length + 1, 1);
      return mapTexts(
        section,
        masker(
          rest.file,
          (line, text) => (text === body ? bodyStart + line - 1 : start_line),
          isCodeItem(rest) ? body : undefined,
        ),
      );
    }),
  });
  const items = context.items.map((item, place) => (isExempt(place) ? item : maskItem(item)));
  const { work, seedIds } = mapTexts({ work: context.work, seedIds: context.seedIds }, masker("the context", Number));
  report([...found.values()], [], privacy);
  return { ...context, items, work, seedIds };
}
