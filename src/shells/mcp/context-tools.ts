import { type DataMap, toList } from "../../core/base/data.js";
import { IoriPromptError, raise } from "../../core/base/error.js";
import type { ReadContext } from "../../core/contracts/context.js";
import { withDefaults } from "../../core/contracts/with-defaults.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import { isAttachment } from "../../core/select/via.js";
import { DIFF_SHARE, diffItemOf, WORK } from "../../core/select/work.js";
import { AGENT_PROPERTIES, namesWork, workOptionsIn } from "../../project/work-options.js";
import type { Workspace } from "../../project/workspace.js";
import { toText } from "../../prompt/bundle/to-text.js";
import { DEFAULT_PRESET } from "../../prompt/presets/built-ins.js";
import { boundedRows } from "./bounded.js";
import type { Serving, ToolSpec } from "./tool-spec.js";

const DEFAULT_TOKENS = 8000;
/** The instructions, and a passage or two. */
const LEAST_BESIDE_DIFF = 1000;

const WORK_PROPERTIES = {
  seeds: {
    type: "array",
    items: { type: "string", minLength: 1 },
    description: "IDs, paths or folders. SEED#TEXT picks one task, as in tasks.md#T003",
  },
  ...AGENT_PROPERTIES,
  max_tokens: {
    type: "integer",
    minimum: 1,
    description: `The default is ${DEFAULT_TOKENS}, or what the project or the server sets`,
  },
};

/** Null where the arguments name no work. */
async function contextFor(workspace: Workspace, args: DataMap): Promise<ReadContext | null> {
  const [seeds, options] = [toList(args.seeds as string[]), workOptionsIn(args, "_")];
  return namesWork(seeds, options) ? withDefaults(await workspace.context(seeds, options)) : null;
}

const noWork = () => new IoriPromptError("USAGE", "give seeds, next, task, query, diff or base");

/** A question and a diff have a budget of their own. */
const budgetFor = ({ workspace, maxTokens }: Serving, context: ReadContext | null, { max_tokens }: DataMap) =>
  (max_tokens as number | undefined) ??
  maxTokens ??
  workspace.budgetFor(context?.work.kind) ??
  (context && WORK[context.work.kind].budget ? undefined : DEFAULT_TOKENS);

/** A client cuts a long result, and the instructions come last. So a diff that takes most of the budget is cut here. */
async function withShortDiff(context: ReadContext, budget: number, workspace: Workspace): Promise<ReadContext> {
  const item = diffItemOf(context);
  const section = item?.sections[0];
  const room = Math.min(budget * DIFF_SHARE, budget - LEAST_BESIDE_DIFF);
  if (!item || !section || (await workspace.counter())(section.body) <= room) return context;
  const rows = section.body.split("\n");
  const rest = (count: number) => `[… ${count} more lines of the diff are left out]`;
  const body = `${boundedRows(rows.slice(0, -1), Math.max(room * 0.7, 20), rest)}\n${rows.at(-1)}`;
  workspace.warn(
    "the prompt has only the start of the diff, though its specs are for all of it. Read the rest with git, or raise max_tokens",
  );
  const short = { ...item, sections: [{ ...section, body }] };
  return { ...context, items: context.items.map((each) => (each === item ? short : each)) };
}

const FOCUS = `{% for seed in seeds %}{% if seed.focus %}The task in [{{ seed.id }}]:

{{ seed.focus | wrap("focus") }}

{% endif %}{% endfor %}
{% for task in work.tasks | default([]) %}
{{ "As a guess, the change does" if task.by == "guessed" else "The change ticks" }} {{ task.seed }}
{% endfor %}`;

export const getContextTool: ToolSpec = {
  description:
    "Get the passages of the specs that a piece of work needs, within a token budget: what a task cites, the design and contracts that bear on it, and the standing rules. With code_map it also says which source lines to open. Call it before you implement a task (seeds, or next), and to review a change (base, or diff). What is left out is marked with its lines: read that with read_spec.",
  properties: WORK_PROPERTIES,
  async run(serving, args) {
    const { workspace } = serving;
    const whole = (await contextFor(workspace, args)) ?? raise(noWork());
    // The agent has its own diff, and need not be sent it again.
    const context = { ...whole, items: whole.items.filter((item) => !isAttachment(item)) };
    // The ordering of a built-in preset with none of its words, so that the whole budget goes to the specs.
    const { ordering } = workspace.registry.get(WORK[context.work.kind].preset ?? DEFAULT_PRESET);
    const preset = { name: "mcp.get_context", ordering, renderer: "compact" as const, userTemplate: FOCUS };
    const { bundle } = await workspace.build(context, { preset, maxTokens: budgetFor(serving, context, args) });
    return toText(bundle) || "No passage of the specs is related to it.";
  },
};

export const getPromptTool: ToolSpec = {
  description:
    "Get a whole prompt from one of the project's presets: its instructions, with the context of the work. Use it when the user names a preset, such as default.review, and then follow what it says.",
  properties: {
    preset: { type: "string", description: "Its name. The default is the project's choice for the work" },
    inputs: { type: "object", description: "The preset's own inputs, by name" },
    history: {
      type: "array",
      description: "Earlier turns of a conversation, to put before the context",
      items: {
        type: "object",
        required: ["role", "content"],
        properties: { role: { type: "string", enum: ["user", "assistant"] }, content: { type: "string" } },
      },
    },
    ...WORK_PROPERTIES,
    language: { type: "string", description: "The language of the instructions, such as en or ja" },
    instruction: { type: "string", description: "Text to end the prompt with" },
  },
  async run(serving, args) {
    const { workspace, environment } = serving;
    const {
      preset: name,
      inputs,
      history,
      language,
      instruction,
    } = args as { preset?: string; inputs?: DataMap; history?: Turn[]; language?: string; instruction?: string };
    const whole = await contextFor(workspace, args);
    const budget = budgetFor(serving, whole, args);
    const context = whole && (await withShortDiff(whole, budget ?? DEFAULT_TOKENS, workspace));
    const preset = await workspace.preset(name, context);
    if (!context && preset.needsContext) throw noWork();
    const options = {
      preset,
      inputs,
      history,
      language,
      extraInstruction: instruction,
      environment,
      maxTokens: context === whole ? budget : (budget ?? DEFAULT_TOKENS),
    };
    return toText((await workspace.build(context, options)).bundle);
  },
};
