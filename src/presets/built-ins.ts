import codegen from "../../plugins/codegen.js";
import review from "../../plugins/review.js";
import summarize from "../../plugins/summarize.js";
import { BUILT_IN, buildRegistry, toDefinition } from "./registry.js";

export const DEFAULT_PRESET = codegen.name;

export const builtIns = buildRegistry(
  new Map([codegen, review, summarize].map((plugin) => [plugin.name, toDefinition(plugin, BUILT_IN)])),
);
