import { createOpenAI } from "@ai-sdk/openai";
import { generateText, Output, streamText } from "ai";
import {
  buildPromptBundle,
  createRegistry,
  defineConfig,
  definePack,
  definePreset,
  type PresetPlugin,
  replySchema,
  toRequest,
  toText,
  validateReply,
} from "iori-prompt";
import type { Project } from "iori-prompt/project";
import { z } from "zod";

declare const project: Project;
declare function same<T>(): <U>(value: U, ...proof: [T, U] extends [U, T] ? [] : [never]) => void;

const inputSchema = z.object({ service: z.string(), depth: z.number().default(1) });
const outputSchema = z.object({ ok: z.boolean(), notes: z.string().transform((text) => text.length) });
const preset = definePreset({
  name: "a",
  inputSchema,
  outputSchema,
  inputs: { depth: 2 },
  userTemplate: ({ service, depth }) => `${service.toUpperCase()} ${depth.toFixed()}`,
  examples: [{ user: ({ service }) => service.trim(), assistant: { en: "Yes.", ja: "はい。" } }],
});

const bundle = buildPromptBundle(null, { preset, inputs: { service: "billing" } });
const result = validateReply(bundle, "");
if (result.ok) same<{ ok: boolean; notes: number }>()(result.value);
const fromProject = validateReply(await project.prompt(null, { preset }), "");
if (fromProject.ok) same<boolean>()(fromProject.value.ok);

// @ts-expect-error An input has its declared name.
buildPromptBundle(null, { preset, inputs: { servce: 42 } });
// @ts-expect-error An input has its declared type.
buildPromptBundle(null, { preset, inputs: { service: 42 } });
// @ts-expect-error So it has in a project.
project.prompt(null, { preset, inputs: { servce: "x" } });
// @ts-expect-error A template sees only what is declared.
definePreset({ name: "a", inputSchema, userTemplate: ({ servce }) => servce });
// @ts-expect-error The preset's own inputs are typed.
definePreset({ name: "a", inputSchema, inputs: { service: 1 } });

const plain = { name: "b", inputSchema, outputSchema, userTemplate: ({ service }) => service } satisfies PresetPlugin<
  z.infer<typeof inputSchema>
>;
// @ts-expect-error A preset needs no definePreset for its types to flow.
buildPromptBundle(null, { preset: plain, inputs: { service: 42 } });
const inPlace = validateReply(buildPromptBundle(null, { preset: { name: "c", userTemplate: "x", outputSchema } }), "");
if (inPlace.ok) same<boolean>()(inPlace.value.ok);
createRegistry([preset, plain]);

const model = createOpenAI().chat("m");
const { output } = await generateText({
  model,
  ...toRequest(bundle, "ai-sdk"),
  output: Output.object({ schema: replySchema(bundle) }),
});
same<boolean>()(output.ok);
streamText({ model, ...toRequest(bundle, "ai-sdk") });

defineConfig({
  prompt: {
    plugins: ["./a.ts", { use: "b", options: {} }, preset, [plain]],
    presets: { a: { output_schema: outputSchema } },
  },
});
// @ts-expect-error A config has the keys of the YAML.
defineConfig({ prompt: { defaultPreset: "a" } });

// @ts-expect-error The pure builder has nowhere else to get a required input from.
buildPromptBundle(null, { preset });
// @ts-expect-error Another input does not stand for it.
buildPromptBundle(null, { preset, inputs: { depth: 1 } });
declare const some: { service?: string };
declare const loose: Record<string, unknown>;
buildPromptBundle(null, { preset, inputs: some });
buildPromptBundle(null, { preset, inputs: loose });
buildPromptBundle(null, { preset, registry: createRegistry() });
buildPromptBundle(null, { preset: { ...preset, inputs: { service: "a" } } });
buildPromptBundle(null, {
  preset: definePreset({ name: "d", inputSchema, inputs: { service: "a" }, userTemplate: "x" }),
});
buildPromptBundle(null, { preset: definePreset({ name: "d", inputSchema, extends: "team.base" }) });
buildPromptBundle<{ service: string }, unknown>(null, { preset: "a", inputs: { service: "a" } });
definePreset<{ service: string }, { service: string }, unknown>({ name: "e", extends: "a", inputs: { service: "a" } });

declare const kind: string;
const select = (work: string) => ({ when: { work }, preset: "a" });
defineConfig({ prompt: { select: [select("task"), { when: { work: kind }, preset: "a" }] } });
defineConfig({
  prompt: {
    select: [
      { when: { work: ["task", "!spec", "q*"], role: "if" }, preset: "a" },
      { when: { id: "A" }, preset: "b" },
    ],
  },
});
// @ts-expect-error No work is of this kind.
defineConfig({ prompt: { select: [{ when: { work: "tsak" }, preset: "a" }] } });
defineConfig({
  prompt: {
    plugins: [
      () => preset,
      async () => [plain],
      definePack({ tokenizers: [{ name: "a", count: ({ length }) => length }] }),
    ],
  },
});

// A preset by name takes any inputs, wherever the bundle goes.
toText(buildPromptBundle(null, { preset: "mine", registry: createRegistry(), inputs: { who: "me" } }));
