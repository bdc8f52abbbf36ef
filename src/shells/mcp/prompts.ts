import type { CompleteRequest, CompleteResult, GetPromptResult, Prompt } from "@modelcontextprotocol/server";
import { own, present, toList } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { foldName } from "../../core/base/names.js";
import { withDefaults } from "../../core/contracts/with-defaults.js";
import { inputsFromText } from "../../core/schema/inputs.js";
import { WORK } from "../../core/select/work.js";
import type { Workspace } from "../../project/workspace.js";
import { toText } from "../../prompt/bundle/to-text.js";
import { inputsOf, isRequiredInput } from "../../prompt/presets/input-fields.js";
import { findTag } from "../../prompt/presets/language.js";
import type { ResolvedPreset } from "../../prompt/presets/resolve.js";
import type { Serving } from "./tool-spec.js";

/** The seeds come first, and commas part them, for a client that passes arguments by position and splits on spaces. */
const COMMON: Readonly<Record<string, string>> = {
  seeds: "IDs or paths of specs, separated by commas. SEED#TEXT asks for one task",
  language: "The language of the instructions, such as en or ja",
  instruction: "Text to end the prompt with",
  max_tokens: "The budget for the whole prompt",
};

const QUESTION = { query: "The question" };

/** A preset that answers takes its question first. */
const commonOf = ({ layers }: ResolvedPreset) =>
  layers.some(({ name }) => name === WORK.question.preset) ? { ...QUESTION, ...COMMON } : COMMON;

/**
 * A client that splits on spaces hands `A B ja` over as seeds, language and instruction. So each value after the seeds
 * that is a seed too joins them, and the rest move up.
 */
async function withSeedsGathered(args: Record<string, string>, preset: ResolvedPreset, workspace: Workspace) {
  const parted = (text: string, mark: RegExp) =>
    text
      .split(mark)
      .map((seed) => seed.trim())
      .filter(Boolean);
  const { isSeed: isSpec } = args.seeds || args.language ? await workspace.survey() : { isSeed: () => false };
  const isLanguage = (value: string) =>
    /^[a-z]{2,3}(?:[-_][a-z]{2,4})?$/i.test(value) && (!preset.languages || findTag(preset.languages, value));

  const later = Object.keys(COMMON).slice(1);
  const values = later.map((name) => args[name] ?? "");
  let text = args.seeds ?? "";
  while (values[0] && !isLanguage(values[0]) && parted(values[0], /,/).every(isSpec)) text += `,${values.shift()}`;
  const seeds = parted(text, /,/).flatMap((seed) =>
    /\s/.test(seed) && !isSpec(seed) && parted(seed, /\s/).every(isSpec) ? parted(seed, /\s/) : seed,
  );
  const [language, instruction, budget] = values.map((value) => value || undefined);
  return { seeds, language, instruction, budget };
}

/** An input that has the name of a common argument takes its place. */
export function listPrompts({ registry }: Workspace): Prompt[] {
  return registry.list().map((preset) => {
    const inputs = inputsOf(preset);
    const common = Object.entries(commonOf(preset)).filter(([name]) => !Object.hasOwn(inputs, name));
    return {
      name: preset.name,
      description: preset.description,
      arguments: [
        ...common.map(([name, description]) => ({
          name,
          description,
          required: name === common[0]?.[0] && (name === "query" || (name === "seeds" && preset.needsContext)),
        })),
        ...Object.entries(inputs).map(([name, schema]) => ({
          name,
          ...present({ description: schema?.description as string }),
          required: isRequiredInput(preset, name),
        })),
      ],
    };
  });
}

export async function getPrompt(
  { workspace, environment }: Serving,
  name: string,
  args: Record<string, string>,
): Promise<GetPromptResult> {
  const preset = await workspace.preset(name);
  const inputs = inputsOf(preset);
  // A client sends the fields that its user left blank.
  const given = Object.entries(args).filter(([, value]) => value !== "");
  const isCommon = ([key]: [string, string]) => Object.hasOwn(commonOf(preset), key) && !Object.hasOwn(inputs, key);
  const { query, ...common } = Object.fromEntries(given.filter(isCommon));
  const { seeds, language, instruction, budget } = await withSeedsGathered(common, preset, workspace);
  const hasWork = seeds.length > 0 || query !== undefined;
  if (!hasWork && preset.needsContext)
    throw new IoriPromptError("USAGE", `the prompt ${name} needs ${"query" in commonOf(preset) ? "a query" : "seeds"}`);
  if (budget !== undefined && !/^\d+$/.test(budget))
    throw new IoriPromptError("USAGE", `max_tokens must be a whole number, not "${budget}"`);

  const { bundle } = await workspace.build(hasWork ? withDefaults(await workspace.context(seeds, { query })) : null, {
    preset,
    language,
    extraInstruction: instruction,
    inputs: inputsFromText(Object.fromEntries(given.filter((pair) => !isCommon(pair))), preset.inputSchema),
    maxTokens: budget === undefined ? undefined : Number(budget),
    environment,
  });
  // One message: the protocol has no system role, and some clients read only the first.
  return {
    description: preset.description,
    messages: [{ role: "user", content: { type: "text", text: toText(bundle) } }],
  };
}

export async function completeArgument(
  workspace: Workspace,
  { ref, argument: { name, value } }: CompleteRequest["params"],
): Promise<CompleteResult> {
  if (ref.type !== "ref/prompt") return { completion: { values: [] } };
  const preset = workspace.registry.get(ref.name);
  const input = own(inputsOf(preset), name);
  const earlier = name === "seeds" ? (/^.*,\s*/.exec(value)?.[0] ?? "") : "";
  const ids = async () => (await workspace.survey()).ids.toSorted();
  const choices = input
    ? toList(input.enum).map(String)
    : name === "seeds"
      ? await ids()
      : name === "language"
        ? toList(preset.languages)
        : [];
  const values = choices
    .filter((choice) => foldName(choice).startsWith(foldName(value.slice(earlier.length))))
    .map((choice) => earlier + choice);
  return { completion: { values: values.slice(0, 100), total: values.length, hasMore: values.length > 100 } };
}
