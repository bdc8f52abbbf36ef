import type { DataMap } from "../../core/base/data.js";
import {
  byText,
  canonical,
  hashOf,
  holdsFunction,
  isMap,
  type JsonSchema,
  lazily,
  mapValues,
  present,
} from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { isClosed } from "../../core/schema/inputs.js";
import { withJsonSchemas } from "../../core/schema/standard.js";
import { ENVIRONMENT_NAMES } from "../templates/environment.js";
import { type InputContract, undeclaredVariables } from "../templates/inputs.js";
import type { LinkedTemplate } from "../templates/link.js";
import type { ExampleStacks } from "./examples.js";
import { compileExamples } from "./examples.js";
import { commonTags } from "./language.js";
import { BUILT_IN, type Layer, respellKeys, type TemplateKey } from "./layer.js";
import { mergeLayers } from "./merge.js";
import type { ModelParams, PresetPlugin } from "./plugin.js";
import {
  compilePartials,
  compileStack,
  languagesOf,
  type OnFault,
  type TemplateStack,
  templatesFor,
} from "./template-stack.js";

/** A preset with all that it inherits, its templates parsed. `buildPromptBundle` takes one as its `preset`. */
export interface ResolvedPreset {
  readonly name: string;
  readonly version: string | null;
  readonly description: string;
  /** Where it was defined: a file, a package, `built-in`, `program` or `store`. */
  readonly origin: string;
  /** `store` or `files`, for a preset that was looked for in a store. */
  readonly source?: "files" | "store";
  /** The languages that all its templates serve, or null for any. */
  readonly languages: readonly string[] | null;
  /** Its default language. */
  readonly language: string | undefined;
  readonly needsContext: boolean;
  readonly ordering: NonNullable<PresetPlugin["ordering"]>;
  readonly renderer: NonNullable<PresetPlugin["renderer"]>;
  readonly inputSchema: JsonSchema | undefined;
  readonly inputs: Readonly<Record<string, unknown>>;
  readonly outputSchema: JsonSchema | undefined;
  readonly params: Readonly<ModelParams>;
  /** `sha256:` of its layers as canonical JSON, or null if one holds a function. */
  readonly hash: string | null;
  /** @internal */
  readonly layers: readonly Layer[];
  /** @internal */
  readonly templates: Readonly<Record<TemplateKey, TemplateStack>>;
  /** @internal */
  readonly exampleTemplates: readonly ExampleStacks[];
}

export const isResolved = (preset: unknown): preset is ResolvedPreset =>
  isMap(preset) && "templates" in preset && "layers" in preset;

const BUILT_IN_NAMES = ["preset", "language", "parent", "seeds", "specs", "work", "lines_shown", ...ENVIRONMENT_NAMES];

/** The layers as plain data: what is hashed, and what a store keeps. */
export function layerData(layers: readonly Layer[]) {
  return layers.map(({ fields, adjusts }) => (adjusts ? { ...fields, adjusts } : fields));
}

const stacksOf = ({
  templates,
  exampleTemplates,
}: Pick<ResolvedPreset, "templates" | "exampleTemplates">): TemplateStack[] =>
  [templates, ...exampleTemplates].flatMap(Object.values);

/** The languages in which to try a preset, to reach every template that it has. */
export function trialLanguages(preset: ResolvedPreset): readonly string[] {
  return (
    preset.languages ?? [...new Set(["en", ...stacksOf(preset).flatMap(({ byLanguage }) => [...byLanguage.keys()])])]
  );
}

/** The templates that a preset may run in these languages. */
export function templatesOf(
  preset: ResolvedPreset,
  languages = trialLanguages(preset),
  withOurs = true,
): LinkedTemplate[] {
  return languages.flatMap((tag) => stacksOf(preset).flatMap((stack) => templatesFor(stack, tag, withOurs)));
}

/** What a preset's templates accept and need, in some languages or in all. To leave ours out spares parsing them. */
export function inputContract(preset: ResolvedPreset, languages?: readonly string[], withOurs = true): InputContract {
  return {
    owner: `preset ${preset.name}`,
    schema: preset.inputSchema,
    values: preset.inputs,
    builtIn: BUILT_IN_NAMES,
    reads: new Map(
      templatesOf(preset, languages, withOurs)
        .reverse()
        .flatMap((template) => [...(withOurs ? template.reads : template.ownReads)]),
    ),
    opaque: isOpaque(preset.layers),
  };
}

const isOpaque = (layers: readonly Layer[]) => layers.some((layer) => holdsFunction(layer.fields));
const hashOfLayers = (layers: readonly Layer[]) => (isOpaque(layers) ? null : hashOf(layerData(layers)));

/** The fields of a resolved preset that its layers give with no template parsed. */
function settingsOf(fields: ReturnType<typeof mergeLayers>) {
  return {
    version: fields.version ?? null,
    description: fields.description ?? "",
    language: fields.language,
    needsContext: fields.needs_context ?? true,
    ordering: fields.ordering ?? {},
    renderer: fields.renderer ?? "markdown",
    inputSchema: fields.input_schema,
    inputs: fields.inputs ?? {},
    outputSchema: fields.output_schema,
    params: respellKeys(present(fields.params ?? {})),
  };
}

/** What a program changed in a resolved preset, as in `{ ...preset, renderer: "xml" }`, becomes a layer, and so is hashed. */
export function withOwnChanges(given: ResolvedPreset): ResolvedPreset {
  const schemas = withJsonSchemas(
    { input_schema: given.inputSchema, output_schema: given.outputSchema },
    `preset ${given.name}`,
  );
  // A spread would work out the hash, which a prompt as text does not show.
  const properties = {
    ...Object.getOwnPropertyDescriptors(given),
    ...Object.getOwnPropertyDescriptors(respellKeys(schemas)),
  };
  const preset = Object.defineProperties({}, properties) as ResolvedPreset;
  const { name } = preset.layers.at(-1) as Layer;
  const isSame = (a: unknown, b: unknown) =>
    a === b || (!holdsFunction(b) && JSON.stringify(a, canonical) === JSON.stringify(b, canonical));
  const changes = Object.entries({ name, ...settingsOf(mergeLayers(preset.layers)) }).flatMap(([key, before]) => {
    const now = preset[key as keyof ResolvedPreset];
    return isSame(before, now) ? [] : [[key, key === "params" ? respellKeys(preset.params) : (now ?? null)] as const];
  });
  if (changes.length === 0) return preset;
  const changed = respellKeys(Object.fromEntries(changes));
  const adjustment = (fields: DataMap): Layer => ({ name: preset.name, origin: "program", adjusts: true, fields });
  // Maps merge from layer to layer, and these were replaced. So one layer clears them first.
  const layers = [...preset.layers, adjustment(mapValues(changed, () => null)), adjustment(changed)];
  return { ...preset, layers, hash: hashOfLayers(layers) };
}

/** `onFault` hears of each fault. If it returns, so does this, with what could be made of the rest. */
export function resolveLayers(layers: readonly Layer[], onFault: OnFault): ResolvedPreset {
  const { name, origin } = layers.findLast(({ adjusts }) => !adjusts) as Layer;
  const fields = mergeLayers(layers);
  const partials = compilePartials(layers, fields.partials ?? {}, onFault);
  const hash = lazily(() => hashOfLayers(layers));
  const hasOwnPartials = layers.some((layer) => layer.origin !== BUILT_IN && layer.fields.partials !== undefined);
  const compiling = { preset: name, partials, onFault, hasOwnPartials };
  const system = compileStack(layers, "system_template", compiling);
  const user = compileStack(layers, "user_template", compiling);
  const compiled = {
    templates: { system_template: system, user_template: user },
    exampleTemplates: compileExamples(layers, compiling),
  };
  const preset: ResolvedPreset = {
    name,
    origin,
    languages: stacksOf(compiled).map(languagesOf).reduce(commonTags)?.toSorted(byText) ?? null,
    ...settingsOf(fields),
    // A run uses one of a project's presets.
    get hash() {
      return hash();
    },
    layers,
    ...compiled,
  };

  const invalid = (fault: string, hint: string) =>
    onFault(new IoriPromptError("PRESET_INVALID", lines(`preset ${name} (${origin}) ${fault}`, hint)));
  if (!fields.user_template && !fields.system_template) {
    invalid("has no user template", "Give it a user or a system template, or let it extend a preset that has one.");
  }
  if (preset.languages?.length === 0) {
    const served = `system: ${languagesOf(system) ?? "any"}; user: ${languagesOf(user) ?? "any"}`;
    invalid(`has no language that both templates${fields.examples ? " and all examples" : ""} serve`, served);
  }
  // With no schema that names them all, a variable may still come from the caller.
  if (isClosed(preset.inputSchema))
    for (const error of undeclaredVariables(inputContract(preset, undefined, false))) onFault(error);
  return preset;
}
