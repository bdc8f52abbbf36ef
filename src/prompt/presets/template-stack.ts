import { type DataMap, isMap, lazily, remember } from "../../core/base/data.js";
import { attempt, type IoriPromptError } from "../../core/base/error.js";
import { compileProgram, type LinkedTemplate, link } from "../templates/link.js";
import type { Program } from "../templates/statements.js";
import { callHook, wrongResult } from "./hooks.js";
import { findTag, normalTag, servingTag } from "./language.js";
import { BUILT_IN, type Layer, type TemplateKey } from "./layer.js";

export type OnFault = (error: IoriPromptError) => void;

/** One template of one layer in one language, with the text below it that `parent` gives. */
interface Variant {
  readonly template: LinkedTemplate;
  readonly isFunction: boolean;
  /** It is a built-in's, with its own partials, and so reads no input. */
  readonly isOurs: boolean;
  readonly parent: TemplateStack;
}

/** The system or user template of a preset, through all its layers. */
export interface TemplateStack {
  readonly byLanguage: ReadonlyMap<string, Variant>;
  /** Serves every language that `byLanguage` lacks. */
  readonly general?: Variant;
}

export const EMPTY_STACK: TemplateStack = { byLanguage: new Map() };
const BLANK: LinkedTemplate = { reads: new Map(), ownReads: new Map(), partials: new Set(), render: () => "" };
const programs = new WeakMap<Layer, Map<string, Program>>();
/** By their text, for the built-ins share their partials. */
const ours = new Map<string, Program>();
const isOurProgram = (program: Program) => [...ours.values()].includes(program);

/** Stands for a template that is made only once something is asked of it. */
function deferred<Made extends object>(make: () => Made): Made {
  const made = lazily(make);
  return new Proxy({} as Made, { get: (_, key) => made()[key as keyof Made] });
}

/** Parses once for each layer, however many presets inherit it. A built-in's text is sound, and waits until it is used. */
function programOf(layer: Layer, key: string, source: string): Program {
  const known = remember(programs, layer, () => new Map<string, Program>());
  const file = layer.files?.[key] ?? `${layer.origin}, ${key}`;
  const compile = () => compileProgram(source, file, `preset ${layer.name}`);
  return remember(known, key, () =>
    layer.origin === BUILT_IN ? remember(ours, source, () => deferred(compile)) : compile(),
  );
}

/** The templates and partials of a layer that have been parsed. */
export const programsOf = (layer: Layer): Program[] => [...(programs.get(layer)?.values() ?? [])];

export function compilePartials(
  layers: readonly Layer[],
  merged: Readonly<DataMap>,
  onFault: OnFault,
): Map<string, Program> {
  const partials = new Map<string, Program>();
  for (const [name, source] of Object.entries(merged)) {
    const layer = layers.findLast(({ fields }) => Object.hasOwn(fields.partials ?? {}, name)) as Layer;
    if (typeof source !== "string") continue;
    const compile = (text: string) => programOf(layer, `partials.${name}`, text);
    // A broken partial is reported once, and not again by each template that includes it.
    partials.set(name, attempt(() => compile(source), onFault) ?? compileProgram("", name, name));
  }
  return partials;
}

function functionTemplate(
  render: (variables: never) => unknown,
  preset: string,
  key: string,
  origin: string,
): LinkedTemplate {
  const hook = key.replace("_", " ");
  return {
    ...BLANK,
    render: (variables) => {
      const text = callHook(preset, hook, origin, () => render(variables as never));
      if (typeof text !== "string") throw wrongResult(preset, hook, "a string", text);
      return text;
    },
  };
}

/** What the templates of one preset are compiled with. */
export interface Compiling {
  readonly preset: string;
  readonly partials: ReadonlyMap<string, Program>;
  readonly onFault: OnFault;
  /** Another layer gives partials, which may break a built-in template that includes them. */
  readonly hasOwnPartials: boolean;
}

/** Puts what a layer gives for a template, one text or one for each language, on what is below it. */
export function stackOn(
  parent: TemplateStack,
  layer: Layer,
  key: string,
  given: unknown,
  { preset, partials, onFault, hasOwnPartials }: Compiling,
): TemplateStack {
  if (given == null) return given === null ? EMPTY_STACK : parent;
  const variant = (source: unknown, place: string): Variant => {
    const compile = (text: string) => link(programOf(layer, place, text), partials, `preset ${preset}`, isOurProgram);
    const isOurs = layer.origin === BUILT_IN && !hasOwnPartials;
    const linked = (text: string) => (isOurs ? deferred(() => compile(text)) : attempt(() => compile(text), onFault));
    const template =
      typeof source === "string"
        ? (linked(source) ?? BLANK)
        : functionTemplate(source as () => unknown, preset, key, layer.origin);
    return { template, isFunction: typeof source !== "string", isOurs, parent };
  };
  if (!isMap(given)) return { ...EMPTY_STACK, general: variant(given, key) };
  const own = Object.entries(given).map(([tag, source]) => [normalTag(tag), variant(source, `${key}.${tag}`)] as const);
  return layer.adjusts
    ? { general: parent.general, byLanguage: new Map([...parent.byLanguage, ...own]) }
    : { byLanguage: new Map(own) };
}

export function compileStack(layers: readonly Layer[], key: TemplateKey, compiling: Compiling): TemplateStack {
  return layers.reduce((parent, layer) => stackOn(parent, layer, key, layer.fields[key], compiling), EMPTY_STACK);
}

/** Null for all. A text for all languages that quotes its parent serves only those that the parent does. */
export function languagesOf({ byLanguage, general }: TemplateStack): readonly string[] | null {
  if (!general) return byLanguage.size > 0 ? [...byLanguage.keys()] : null;
  const inherited = general.template.ownReads.has("parent") ? languagesOf(general.parent) : null;
  return inherited && [...new Set([...inherited, ...byLanguage.keys()])];
}

function variantFor({ byLanguage, general }: TemplateStack, language: string): Variant | undefined {
  const tags = [...byLanguage.keys()];
  return byLanguage.get(findTag(tags, language) ?? "") ?? general ?? byLanguage.get(servingTag(tags, language));
}

/** The templates that a render in this language may run: the top one, and those that it reaches as `parent`. */
export function templatesFor(stack: TemplateStack, language: string, withOurs = true): LinkedTemplate[] {
  const variant = variantFor(stack, language);
  if (!variant || (variant.isOurs && !withOurs)) return [];
  const quotes = variant.isFunction || variant.template.ownReads.has("parent");
  return [variant.template, ...(quotes ? templatesFor(variant.parent, language, withOurs) : [])];
}

/** `variables` is given a way to get the parent's text, which is rendered only if it is read. */
export function renderStack(
  stack: TemplateStack,
  language: string,
  variables: (parent: () => string) => DataMap,
): string {
  const variant = variantFor(stack, language);
  if (!variant) return "";
  let parent: string | undefined;
  const parentText = () => {
    parent ??= renderStack(variant.parent, language, variables);
    return parent;
  };
  return variant.template.render(variables(parentText)).trimEnd();
}
