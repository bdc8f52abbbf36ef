import { type DataMap, isMap } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { parseJson } from "../../core/base/text.js";
import { toLayer } from "../presets/layer.js";
import { checkFormat } from "../presets/stored.js";

export const DEFAULT_PREFIX = "iori";

/** The keys of one preset. Its name and version are checked first, so that neither can reach another key. */
export function keysOf(name: string, prefix = DEFAULT_PREFIX) {
  const check = (version?: string) => toLayer({ name, version }, { origin: "store" });
  check();
  const key = (last: string) => `${prefix}:prompts:${name}:${last}`;
  return {
    active: key("active"),
    params: key("params"),
    version(version: string) {
      check(version);
      return key(version);
    },
  };
}

/** An entry as JSON text or, from a store that parses for us, as data. */
export function parseEntry(entry: unknown, key: string): DataMap {
  return checkFormat(
    typeof entry === "string" ? parseJson(entry, `the entry ${key}`) : entry,
    `the entry ${key}`,
    "STORE_INVALID",
  );
}

/** The values that `store set` has given, by key: `params.temperature`. */
export function parseOverrides(entry: unknown, key: string): DataMap {
  const values = entry == null ? {} : parseEntry(entry, key).values;
  if (!isMap(values)) throw new IoriPromptError("STORE_INVALID", `the entry ${key} is corrupt: it has no values`);
  return values;
}

/** Hides the password of any URL in a text. */
export function redact(text: string): string {
  return text.replace(/(:\/\/[^:/\s]*:)\S*@/g, "$1***@").replace(/(password=)[^&\s]+/gi, "$1***");
}
