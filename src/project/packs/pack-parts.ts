// What a plugin exports, sorted into its parts and checked.

import { type DataMap, isMap, toList } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import type { Plugged, Ranker, Reader, Tokenizer } from "../../core/contracts/plugins.js";
import { isRanker } from "../../core/contracts/plugins.js";
import type { Toolkit } from "../../core/contracts/toolkit.js";

/** All but presets. */
export interface Parts {
  readonly readers: Plugged<Reader>[];
  readonly rankers: Plugged<Ranker>[];
  readonly toolkits: Plugged<Toolkit>[];
  readonly tokenizers: Plugged<Tokenizer>[];
}

export const noParts = (): Parts => ({ readers: [], toolkits: [], rankers: [], tokenizers: [] });

const isFunction = (value: unknown) => typeof value === "function";
const areGlobs = (value: unknown) =>
  toList(value).length > 0 && toList(value).every((glob) => typeof glob === "string" && glob !== "");

const SHAPES: Record<keyof Parts, { shape: string; fits(part: DataMap): boolean }> = {
  readers: {
    shape: "{ name, files: globs, read(text, file) }",
    fits: ({ files, read }) => areGlobs(files) && isFunction(read),
  },
  rankers: { shape: "{ name, terms?(), score?(), limit? }, with one of the two functions", fits: isRanker },
  toolkits: {
    shape: "{ name, features?, requirements?, tasks?, … }",
    fits: ({ tasks }) =>
      !isMap(tasks) || [tasks.read, tasks.waits].every((each) => each === undefined || isFunction(each)),
  },
  tokenizers: { shape: "{ name, count(text) }", fits: ({ count }) => isFunction(count) },
};

/** Gives the presets among a plugin's exports, and adds all else to `parts`. */
export function unpack(exported: readonly unknown[], plugin: string, parts: Parts): unknown[] {
  const invalid = (fault: string, hint?: string) =>
    new IoriPromptError("PLUGIN_FAILED", lines(`the plugin ${plugin} ${fault}`, hint));
  const keys = ["presets", ...Object.keys(SHAPES)];
  return exported.flatMap((each) => {
    if (!isMap(each)) return [each];
    if (each.kind !== "pack") {
      if ("name" in each || !keys.some((key) => key in each)) return [each];
      throw invalid(
        "exports the parts of a pack, and does not say that it is one",
        'Wrap them in definePack, or add kind: "pack".',
      );
    }
    const { kind: _, ...lists } = each;
    for (const [key, list] of Object.entries(lists)) {
      if (!keys.includes(key)) throw invalid(`has the unknown key "${key}" in its pack`, suggest(key, keys));
      if (list !== undefined && !Array.isArray(list)) throw invalid(`has ${key} that are not a list`);
    }
    for (const [key, { shape, fits }] of Object.entries(SHAPES)) {
      for (const [index, part] of toList(lists[key]).entries()) {
        if (!isMap(part) || typeof part.name !== "string" || !fits(part))
          throw invalid(`has a wrong ${key}[${index}]`, `It must be ${shape}.`);
        (parts[key as keyof Parts] as Plugged<unknown>[]).push({ part, plugin });
      }
    }
    return toList(lists.presets);
  });
}

/** The ranker or the tokenizer of that name. `asker` is the place that names it. */
export function partNamed<Part extends { readonly name: string }>(
  all: readonly Plugged<Part>[],
  name: string,
  what: string,
  asker: string,
): Plugged<Part> {
  const [found, twin] = all.filter(({ part }) => part.name === name);
  if (found && !twin) return found;
  if (found && twin)
    throw new IoriPromptError(
      "CONFIG_INVALID",
      `${asker} names the ${what} "${name}", which both ${found.plugin} and ${twin.plugin} have`,
    );
  const hint =
    all.length > 0
      ? suggest(
          name,
          all.map(({ part }) => part.name),
        )
      : `A ${what} comes from a pack that is listed in prompt.plugins.`;
  throw new IoriPromptError("PLUGIN_NOT_FOUND", lines(`${asker} names the unknown ${what} "${name}"`, hint));
}
