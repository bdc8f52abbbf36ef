import agent from "../../plugins/agent.js";
import answer from "../../plugins/answer.js";
import codegen from "../../plugins/codegen.js";
import review from "../../plugins/review.js";
import summarize from "../../plugins/summarize.js";
import { BUILT_IN, type Definition, toDefinition } from "./registry.js";

/** The built-in plugins by name, checked as anyone's are. */
export function builtInDefinitions(): [string, Definition][] {
  return [agent, answer, codegen, review, summarize].map((plugin) => [plugin.name, toDefinition(plugin, BUILT_IN)]);
}
