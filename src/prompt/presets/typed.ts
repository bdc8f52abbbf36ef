// The types that carry a Standard Schema's from `definePreset` to a bundle's inputs and reply.
import type { Schema, StandardSchema } from "../../core/schema/standard.js";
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

type Written<Inputs, Given, Reply> = Omit<TypedPreset<Inputs, Given, Reply>, "inputSchema"> & {
  inputSchema?: Schema<Given, Inputs> | null;
};

/** Says which inputs a preset has values for, its own or inherited. It is never there: it only carries the type. */
export interface Supplying<Names> {
  readonly "~supplies"?: [Names];
}

type RequiredIn<Given> = { [Name in keyof Given]-?: undefined extends Given[Name] ? never : Name }[keyof Given];

/** Where that cannot be told, as for a name or a copy with more inputs, the preset may supply any. */
type SuppliedBy<Preset> = Preset extends { inputs: object } | { extends: string }
  ? PropertyKey
  : "~supplies" extends keyof Preset
    ? Preset extends Supplying<infer Names>
      ? Names
      : PropertyKey
    : keyof Preset & ("inputs" | "extends") extends never
      ? never
      : PropertyKey;

/** What a call must still give: the inputs that are required, and that neither it nor its preset has. A registry may have them. */
export type Lacking<Given, Preset, Named> = unknown extends Given | Preset
  ? object
  : [Exclude<RequiredIn<Given>, SuppliedBy<Preset> | Named>] extends [never]
    ? object
    : { inputs: Record<Exclude<RequiredIn<Given>, SuppliedBy<Preset> | Named>, unknown> } | { registry: object };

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
export function definePreset<Inputs, Given, Reply, Own extends keyof Inputs = never, Parent extends string = never>(
  plugin: Written<Inputs, Given, Reply> & {
    inputSchema: StandardSchema<Given, Inputs>;
    inputs?: Partial<Record<Own, unknown>> | null;
    extends?: Parent | null;
  },
): TypedPreset<Inputs, Given, Reply> & Supplying<[Parent] extends [`default.${string}`] ? Own : PropertyKey>;
/** The same, for a preset with no input schema, or with its types written out. */
export function definePreset<Inputs = Record<string, unknown>, Given = unknown, Reply = unknown>(
  plugin: Written<Inputs, Given, Reply>,
): TypedPreset<Inputs, Given, Reply>;
export function definePreset(plugin: object): object {
  return plugin;
}
