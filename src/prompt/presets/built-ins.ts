import agent from "../../../plugins/agent.js";
import amend from "../../../plugins/amend.js";
import answer from "../../../plugins/answer.js";
import audit from "../../../plugins/audit.js";
import codegen from "../../../plugins/codegen.js";
import conflicts from "../../../plugins/conflicts.js";
import findings from "../../../plugins/findings.js";
import fix from "../../../plugins/fix.js";
import hook from "../../../plugins/hook.js";
import pick from "../../../plugins/pick.js";
import review from "../../../plugins/review.js";
import summarize from "../../../plugins/summarize.js";
import terms from "../../../plugins/terms.js";
import { lazily } from "../../core/base/data.js";
import { builtInLayer } from "./layer.js";
import type { PresetPlugin } from "./plugin.js";
import { buildRegistry, type Definition } from "./registry.js";

export const DEFAULT_PRESET = "default.codegen";

/** A built-in is read only once it is used. */
function definitionOf(plugin: PresetPlugin): Definition {
  const read = lazily(() => [builtInLayer(plugin)]);
  return {
    waitsForUse: true,
    get layers() {
      return read();
    },
  };
}

export const builtIns = buildRegistry(
  new Map(
    [agent, amend, answer, audit, codegen, conflicts, findings, fix, hook, pick, review, summarize, terms].map(
      (plugin) => [plugin.name, definitionOf(plugin)],
    ),
  ),
);
