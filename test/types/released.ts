// Programs as they were written against the first release. None of them may need a change.
import {
  type AnthropicRequest,
  type BuildOptions,
  buildPromptBundle,
  definePreset,
  type GeminiRequest,
  type JsonSchema,
  type OllamaRequest,
  type OpenAIChatRequest,
  type PresetPlugin,
  type PromptBundle,
  type Provider,
  type ProviderRequests,
  toRequest,
  validateReply,
} from "iori-prompt";
import type { Project, PromptOptions } from "iori-prompt/project";

declare const options: BuildOptions;
declare const promptOptions: PromptOptions;
declare const project: Project;
declare const anyInputs: Record<string, unknown>;
declare const provider: Provider;

const typed = definePreset<{ service: string }>({ name: "a", userTemplate: ({ service }) => service });
const inferred = definePreset({
  name: "a",
  inputs: { depth: 1 },
  inputSchema: { type: "object", $id: "x" },
  userTemplate: "x",
});
export const plugins: [PresetPlugin<{ service: string }>, PresetPlugin<{ depth: number }>] = [typed, inferred];

let bundle = buildPromptBundle(null, options);
bundle = buildPromptBundle(null, { preset: typed, inputs: anyInputs });
bundle = buildPromptBundle(null, { preset: inferred, inputs: { other: 1 } });
bundle = buildPromptBundle(null, { preset: { name: "b", userTemplate: ({ seeds }) => `${seeds[0]?.id}` } });
bundle = (await project.prompt(null, promptOptions)) as PromptBundle;
export const build: (context: null, options?: BuildOptions) => PromptBundle = buildPromptBundle;
export const derived: Parameters<typeof buildPromptBundle>[1] = options;
export const back: BuildOptions | undefined = {} as Parameters<typeof buildPromptBundle>[1];
export const wrapper: Project = {
  ...project,
  prompt: async (_context, _options?: PromptOptions): Promise<PromptBundle> => bundle,
};

const reply = validateReply<{ ok: boolean }>(bundle, "");
export const ok: boolean = reply.ok && reply.value.ok;
export const schema: JsonSchema | null | undefined = typed.inputSchema;
export const properties: unknown = typed.outputSchema?.properties;

export const byProvider: Record<Provider, number> = {
  openai: 1,
  "openai-responses": 2,
  anthropic: 3,
  gemini: 4,
  ollama: 5,
};
export const model: string = toRequest(bundle, provider).model;
export const send = <P extends Provider>(name: P): ProviderRequests[P] => toRequest(bundle, name, { model });
export const requests: [OpenAIChatRequest, AnthropicRequest, GeminiRequest, OllamaRequest] = [
  toRequest(bundle, "openai"),
  toRequest(bundle, "anthropic"),
  toRequest(bundle, "gemini"),
  toRequest(bundle, "ollama"),
];
export const roles: ("system" | "user")[] = [...requests[0].messages, ...requests[3].messages].map(({ role }) => role);
export const parts: (string | undefined)[] = [
  requests[1].messages[0]?.content[0]?.text,
  requests[1].output_config?.format.type,
];
