import agent from "../../../plugins/agent.js";
import answer from "../../../plugins/answer.js";
import audit from "../../../plugins/audit.js";
import codegen from "../../../plugins/codegen.js";
import findings from "../../../plugins/findings.js";
import hook from "../../../plugins/hook.js";
import pick from "../../../plugins/pick.js";
import review from "../../../plugins/review.js";
import summarize from "../../../plugins/summarize.js";
import terms from "../../../plugins/terms.js";
import { lazily } from "../../core/base/data.js";
import { BUILT_IN } from "./layer.js";
import { buildRegistry, type Definition, toDefinition } from "./registry.js";

export const DEFAULT_PRESET = "default.codegen";

/** A built-in is read as anyone's plugin is, but only once it is used. */
function definitionOf(plugin: object): Definition {
  const read = lazily(() => toDefinition(plugin, BUILT_IN));
  return {
    waitsForUse: true,
    get layers() {
      return read().layers;
    },
  };
}

export const builtIns = buildRegistry(
  new Map(
    [agent, answer, audit, codegen, findings, hook, pick, review, summarize, terms].map((plugin) => [
      plugin.name,
      definitionOf(plugin),
    ]),
  ),
);
