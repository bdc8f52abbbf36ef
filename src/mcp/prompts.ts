import type { CompleteRequest, CompleteResult, GetPromptResult, Prompt } from "@modelcontextprotocol/server";
import { type JsonSchema, own, present, toList } from "../base/data.js";
import { IoriPromptError } from "../base/error.js";
import { foldName } from "../base/names.js";
import { toText } from "../bundle/to-text.js";
import { readContext } from "../contracts/read-context.js";
import { readTree } from "../graph/tree.js";
import { inputContract, type ResolvedPreset } from "../presets/resolve.js";
import type { Workspace } from "../project/workspace.js";
import { inputsFromText, propertiesOf } from "../schema/inputs.js";
import type { Environment } from "../templates/environment.js";
import { inputsRead } from "../templates/inputs.js";

/** The seeds come first, and commas part them, for a client that passes arguments by position and splits on spaces. */
const COMMON: Readonly<Record<string, string>> = {
  seeds: "IDs or paths of specs, parted by commas. SEED#TEXT asks for one task",
  language: "The language of the instructions, such as en or ja",
  instruction: "Text to end the prompt with",
  max_tokens: "The budget for the whole prompt",
};

/** A preset's own inputs. One that has the name of a common argument takes its place. */
function inputsOf(preset: ResolvedPreset): Record<string, JsonSchema | undefined> {
  const read = inputsRead(inputContract(preset));
  return {
    ...Object.fromEntries(read.map((name) => [name, {}])),
    ...(propertiesOf(preset.inputSchema) as Record<string, JsonSchema>),
  };
}

export function listPrompts({ registry }: Workspace): Prompt[] {
  return registry.list().map((preset) => {
    const inputs = inputsOf(preset);
    const isRequired = (name: string) =>
      toList(preset.inputSchema?.required).includes(name) &&
      !Object.hasOwn(preset.inputs, name) &&
      inputs[name]?.default === undefined;
    const common = Object.entries(COMMON).filter(([name]) => !Object.hasOwn(inputs, name));
    return {
      name: preset.name,
      description: preset.description,
      arguments: [
        ...common.map(([name, description]) => ({
          name,
          description,
          required: name === "seeds" && preset.needsContext,
        })),
        ...Object.entries(inputs).map(([name, schema]) => ({
          name,
          ...present({ description: schema?.description as string }),
          required: isRequired(name),
        })),
      ],
    };
  });
}

export async function getPrompt(
  workspace: Workspace,
  name: string,
  args: Record<string, string>,
  environment: Environment,
): Promise<GetPromptResult> {
  const preset = await workspace.preset(name);
  const inputs = inputsOf(preset);
  // A client sends the fields that its user left blank.
  const given = Object.entries(args).filter(([, value]) => value !== "");
  const isCommon = ([key]: [string, string]) => Object.hasOwn(COMMON, key) && !Object.hasOwn(inputs, key);
  const { seeds = "", language, instruction, max_tokens: budget } = Object.fromEntries(given.filter(isCommon));
  const names = seeds
    .split(",")
    .map((seed) => seed.trim())
    .filter(Boolean);
  if (names.length === 0 && preset.needsContext) throw new IoriPromptError("USAGE", `the prompt ${name} needs seeds`);
  if (budget !== undefined && !/^\d+$/.test(budget))
    throw new IoriPromptError("USAGE", `max_tokens must be a whole number, not "${budget}"`);

  const { bundle } = await workspace.build(names.length > 0 ? readContext(await workspace.context(names)) : null, {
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
  const ids = async () =>
    readTree(await workspace.specSettings())
      .specs.map(({ id }) => id)
      .sort();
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
