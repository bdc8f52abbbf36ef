import { copyData, type DataMap, isMap, mapValues } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { camelCase, cleanText } from "../../core/base/text.js";
import type { PresetData } from "../../core/generated/config.js";
import { validate } from "../../core/generated/preset.js";
import { describeValue, faultsOf, refuse } from "../../core/schema/faults.js";
import { withJsonSchemas } from "../../core/schema/standard.js";
import type { PresetPlugin } from "./plugin.js";

/** A preset's own fields, under the names that YAML and JSON use. */
export type Fields = Omit<PresetData, "system_template" | "user_template" | "examples" | "ordering" | "renderer"> & {
  examples?: PresetPlugin["examples"];
  system_template?: PresetPlugin["systemTemplate"];
  user_template?: PresetPlugin["userTemplate"];
  ordering?: PresetPlugin["ordering"];
  renderer?: PresetPlugin["renderer"];
};

/** Where a layer came from. None of this shapes the prompt. */
export interface Source {
  /** A file, a package or `built-in`. */
  readonly origin: string;
  /** The files that hold fields, by key: `user_template.en`, `partials.tone`, `input_schema`. */
  readonly files?: Readonly<Record<string, string>>;
  /** The preset folder, or that of the code that gave it, as an absolute path. */
  readonly folder?: string;
  /** The cases of a preset in code, not yet checked. Those of a preset folder are in a file. */
  readonly cases?: unknown;
  /** The installed package that it comes from, which the project cannot edit. */
  readonly installed?: string;
  /** The npm pack or local module. */
  readonly pack?: { readonly name: string; readonly version?: string; readonly options?: DataMap };
}

/** One definition or adjustment. A resolved preset is a list of these, its furthest ancestor first. */
export interface Layer extends Source {
  readonly name: string;
  readonly fields: Fields;
  /** An adjustment keeps the name that it changes, and overlays templates language by language. */
  readonly adjusts?: boolean;
}

/** The origin of our own presets. */
export const BUILT_IN = "built-in";

export const TEMPLATE_KEYS = ["system_template", "user_template"] as const;
export type TemplateKey = (typeof TEMPLATE_KEYS)[number];

/** The names that a plugin object spells in camelCase. */
const COMPOUND = [
  ...TEMPLATE_KEYS,
  "needs_context",
  "input_schema",
  "output_schema",
  "max_output_tokens",
  "top_p",
  "reasoning_effort",
  "provider_options",
];

/** Swaps the two spellings, so that a plugin's `user_template` is an unknown key as a file's `userTemplate` is. */
const respell = (key: string) =>
  COMPOUND.includes(key) ? camelCase(key) : (COMPOUND.find((name) => camelCase(name) === key) ?? key);

export function respellKeys(map: object): DataMap {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [respell(key), value]));
}

function mapTemplates(fields: DataMap, change: (template: unknown) => unknown): DataMap {
  const inEachLanguage = (value: unknown) => (isMap(value) ? mapValues(value, change) : change(value));
  const inExamples = (value: unknown) =>
    Array.isArray(value)
      ? value.map((example) => (isMap(example) ? mapValues(example, inEachLanguage) : example))
      : value;
  return mapValues(fields, (value, key) => {
    if (key === "examples") return isMap(value) ? mapValues(value, inExamples) : inExamples(value);
    return key.endsWith("_template") || key === "partials" ? inEachLanguage(value) : value;
  });
}

/** The fields with data instead of each function that may stand there, for the schema to check. */
function masked(fields: DataMap): DataMap {
  const hide = (value: unknown, data: unknown) => (typeof value === "function" ? data : value);
  const { ordering, renderer, partials } = fields;
  const hooks = { ordering: hide(ordering, null), renderer: hide(renderer, null) };
  return { ...mapTemplates(fields, (template) => hide(template, "")), ...hooks, partials };
}

/** Checks and copies a preset's fields. `spell` gives a word of a message the spelling that the author uses. */
export function toLayer(data: DataMap, source: Source, spell = (word: string) => word): Layer {
  const { name } = data;
  const owner = `${typeof name === "string" ? `preset ${name}` : "a preset"} (${source.origin})`;
  const fields = copyData(withJsonSchemas(data, owner), `a preset from ${source.origin}`);
  const faults = faultsOf(validate, masked(fields)).map(({ path, message }) => ({
    path: path.replace(/\w+/g, spell),
    message: message.replace(/\w+/g, spell),
  }));
  if (name === undefined) faults.push({ path: "/name", message: "is missing" });
  refuse(faults, "PRESET_INVALID", `${owner} is not valid`);
  const clean = mapTemplates(fields, (template) => (typeof template === "string" ? cleanText(template) : template));
  return { ...source, name: name as string, fields: clean };
}

/** The tests hold the built-ins to the schema, so that no run has to. */
export const builtInLayer = (plugin: PresetPlugin): Layer => ({
  origin: BUILT_IN,
  name: plugin.name,
  fields: respellKeys(plugin),
});

export function pluginLayer(plugin: unknown, source: Source): Layer {
  if (!isMap(plugin)) {
    const headline = `expected a preset from ${source.origin}, not ${describeValue(plugin)}`;
    throw new IoriPromptError("PRESET_INVALID", lines(headline, "A preset is an object with a name."));
  }
  const { cases, ...fields } = respellKeys(plugin);
  if (isMap(fields.params)) fields.params = respellKeys(fields.params);
  return toLayer({ ...fields, version: fields.version ?? source.pack?.version }, { ...source, cases }, respell);
}
