import { builtInDefinitions } from "#precomputed/presets/built-in-definitions.js";
import { buildRegistry } from "./registry.js";

export const DEFAULT_PRESET = "default.codegen";

export const builtIns = buildRegistry(new Map(builtInDefinitions()));
