import yaml from "js-yaml";
import { copyData, isMap } from "../base/data.js";
import { IoriPromptError, lines } from "../base/error.js";
import { keyPath } from "../schema/faults.js";
import { readJson, readText } from "./read.js";

// The default schema would turn 2030-01-02 into a Date. This one adds only merge keys (`<<`) to the core.
const SCHEMA = yaml.CORE_SCHEMA.extend({
  implicit: [(yaml as unknown as { types: { merge: yaml.Type } }).types.merge],
});
const QUOTE_IT = 'A value that starts with {{ or {% needs quotes: "{{ name }}".';

/** With `asText`, every scalar stays as it was typed: `0015` is not 15. */
export function parseYaml(text: string, file: string, { asText = false } = {}): unknown {
  try {
    return yaml.load(text, { schema: asText ? yaml.FAILSAFE_SCHEMA : SCHEMA });
  } catch (cause) {
    if (!(cause instanceof yaml.YAMLException)) throw cause;
    const { line = 0, column = 0 } = cause.mark ?? {};
    const row = text.split("\n", line + 1)[line] ?? "";
    const hint = /^\s*[\w-]+: [^"'[{].*: /.test(row)
      ? 'A value that has ": " in it needs quotes.'
      : /[:-]\s+\{[{%]/.test(row)
        ? QUOTE_IT
        : /^\s*[\t\u3000\u00a0]/.test(row) && "Indent with plain spaces.";
    const message = lines(`${file} is not valid YAML: ${cause.reason}`, `${file}:${line + 1}:${column + 1}`, hint);
    throw new IoriPromptError("PARSE_FAILED", message, { cause });
  }
}

/** YAML reads an unquoted `{{ x }}` as a map whose key is a map, and says nothing. */
export function refuseUnquotedTemplates(value: unknown, file: string, path = ""): void {
  if (isMap(value) && Object.hasOwn(value, "[object Object]")) {
    throw new IoriPromptError("PARSE_FAILED", lines(`${file}: ${keyPath(path)} is an unquoted template`, QUOTE_IT));
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, member] of Object.entries(value)) refuseUnquotedTemplates(member, file, `${path}/${key}`);
}

/** A JSON or YAML file, by its name's ending, within the limits on nesting and aliases. */
export function readData(path: string, name: string): unknown {
  return /\.json$/i.test(path) ? readJson(path, name) : copyData(parseYaml(readText(path, name), name), name);
}

/** The same, for a file that is all ours. */
export function readOwnData(path: string, name: string): unknown {
  const data = readData(path, name);
  refuseUnquotedTemplates(data, name);
  return data;
}
