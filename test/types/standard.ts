import { createOpenAI } from "@ai-sdk/openai";
import { generateText, Output, streamText } from "ai";
import {
  buildPromptBundle,
  createRegistry,
  defineConfig,
  definePreset,
  type PresetPlugin,
  replySchema,
  toRequest,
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
