// Overrides in words, each with both requirements.
import { clipped, inert, plural, printable, shellWord } from "../../core/base/text.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import type { Conflicts, ListedOverride } from "../../project/audit/conflicts.js";
import { toText } from "../../prompt/bundle/to-text.js";
import { fileAndLine } from "./trace-text.js";

const SOURCES = {
  spec: "written in a spec",
  audit: "found by an audit",
  person: "accepted by a person",
  proposed: "proposed",
};

function linesOfOverride({ earlier, later, extent, why, by }: ListedOverride, isForPerson: boolean): string[] {
  const side = (label: string, each: ListedOverride["later"]) => [
    `  ${label}  ${each.id}  ${fileAndLine(each)}`,
    `    | ${clipped(inert(each.text.replaceAll("**", "")), 400)}`,
  ];
  const decide = `iori-prompt conflicts ${shellWord(earlier.target)}`;
  return [
    `${SOURCES[by]}: ${later.id} overrides ${extent === "whole" ? "all" : "a part"} of ${earlier.id}`,
    ...side("earlier", earlier),
    ...side("later  ", later),
    ...(why ? [`  why: ${inert(why)}`] : []),
    ...(by === "proposed" && isForPerson ? [`  To settle it: ${decide} --accept --reason "…", or --reject`] : []),
    "",
  ];
}

/** `wasCompared` says that a model or an agent has just looked for overrides. */
export function conflictsText(
  { overrides, plan, refused = [] }: Conflicts,
  wasCompared: boolean,
  isForPerson = true,
): string {
  if (plan)
    return `A comparison would ask about ${plural(plan.requirements, "requirement")} in ${plural(plan.calls, "call")}, with ${plan.tokens} tokens in all.\n`;
  const proposed = overrides.filter(({ by }) => by === "proposed").length;
  const none = wasCompared
    ? "No override was found among the closest earlier requirements."
    : 'No override is known. That does not mean that there is none: "iori-prompt conflicts FEATURE --via CLIENT" looks for them.';
  const summary = `${plural(overrides.length, "override")}: ${overrides.length - proposed} settled, ${proposed} proposed.${proposed > 0 ? " A proposal retires nothing until a person accepts it." : ""}`;
  return printable(
    `${[...overrides.flatMap((each) => linesOfOverride(each, isForPerson)), ...refused.map((reason) => `refused: ${inert(reason)}`), overrides.length > 0 ? summary : none].join("\n")}\n`,
  );
}

export const conflictPromptsText = (bundles: readonly PromptBundle[], how: string): string =>
  bundles
    .map((bundle, at) => `${toText(bundle).trimEnd()}\n\n${how} This is prompt ${at + 1} of ${bundles.length}.\n`)
    .join("\n") || "There is no earlier requirement to compare these with.\n";
