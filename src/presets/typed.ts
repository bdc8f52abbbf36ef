// The types that carry a Standard Schema's from `definePreset` to a bundle's inputs and reply.
import type { Schema } from "../schema/standard.js";
import type { PresetPlugin } from "./plugin.js";

/**
 * A preset with the types of its schemas. They are `unknown` where a schema is JSON Schema.
 *
 * @typeParam Given - The inputs as a caller gives them, before defaults and transforms.
 */
export interface TypedPreset<Inputs = Record<string, unknown>, Given = unknown, Reply = unknown>
  extends PresetPlugin<Inputs> {
  inputSchema?: Schema<Given, unknown> | null;
  outputSchema?: Schema<unknown, Reply> | null;
}

/** The inputs that a caller may give. It is written so that no type is inferred from them. */
export type InputsFor<Given> = [
  unknown extends Given ? Readonly<Record<string, unknown>> : Partial<Given>,
][Given extends unknown ? 0 : never];

/**
 * Returns its argument, typed. With Standard Schemas, their types reach its templates, a caller's `inputs` and the
 * value of `validateReply`. A pack that wants no import at run time can write `satisfies PresetPlugin`.
 *
 * @example
 * ```ts
 * export default definePreset({
 *   name: "acme.security",
 *   extends: "default.review",
 *   inputSchema: z.object({ service: z.string() }),
 *   userTemplate: ({ parent, service }) => `${parent}\nLook hardest at ${service}.`,
 * });
 * ```
 */
export function definePreset<Inputs = Record<string, unknown>, Given = unknown, Reply = unknown>(
  plugin: Omit<TypedPreset<Inputs, Given, Reply>, "inputSchema"> & { inputSchema?: Schema<Given, Inputs> | null },
): TypedPreset<Inputs, Given, Reply> {
  return plugin;
}
