import { isMap, mapValues } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { normalTag } from "./language.js";
import type { Layer } from "./layer.js";
import type { Example } from "./plugin.js";
import { type Compiling, EMPTY_STACK, stackOn, type TemplateStack } from "./template-stack.js";

export type ExampleStacks = Readonly<Record<keyof Example, TemplateStack>>;

/** A list for each language becomes one list of localized texts. Where a language's list is shorter, they are empty. */
function asOneList(given: NonNullable<Layer["fields"]["examples"]>): readonly Record<keyof Example, unknown>[] {
  if (Array.isArray(given)) return given;
  const lists = given as Record<string, readonly Example[]>;
  const length = Math.max(0, ...Object.values(lists).map((list) => list.length));
  return Array.from({ length }, (_, place) => ({
    user: mapValues(lists, (list) => list[place]?.user ?? ""),
    assistant: mapValues(lists, (list) => list[place]?.assistant ?? ""),
  }));
}

const isLanguage = (tag: string) =>
  new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(normalTag(tag).split("-")[0] as string) !==
  undefined;

/** The examples of the last layer that gives any. */
export function compileExamples(layers: readonly Layer[], compiling: Compiling): ExampleStacks[] {
  const layer = layers.findLast(({ fields }) => fields.examples !== undefined);
  if (!layer?.fields.examples) return [];
  return asOneList(layer.fields.examples).map((example, place) => {
    const stackOf = (role: keyof Example) => {
      const [key, text] = [`examples[${place}].${role}`, example[role]];
      // A reply such as {"msg": "hi"} that lacks its quotes would pass for a text in the language "msg".
      const stray = isMap(text) && Object.keys(text).find((tag) => !isLanguage(tag));
      if (stray) {
        const headline = `${key} of preset ${layer.name} (${layer.origin}) is a map by language, and "${stray}" is no language`;
        compiling.onFault(
          new IoriPromptError(
            "PRESET_INVALID",
            lines(headline, "If it is JSON for the model to see, put it in quotes."),
          ),
        );
      }
      return stackOn(EMPTY_STACK, layer, key, text, compiling);
    };
    return { user: stackOf("user"), assistant: stackOf("assistant") };
  });
}
