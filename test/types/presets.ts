import { createRegistry, definePreset, type PresetPlugin } from "iori-prompt";

const typed = definePreset<{ service: string }>({
  name: "a",
  inputs: { service: "billing" },
  userTemplate: ({ service, seeds }) => `${service.toUpperCase()} ${seeds[0]?.id}`,
});

createRegistry([typed, { name: "b", extends: "a", systemTemplate: { ja: ({ parent }) => parent } }]);

export const wrong: PresetPlugin<{ service: string }>[] = [
  // @ts-expect-error An input has its declared type.
  { name: "a", inputs: { service: 1 } },
  // @ts-expect-error A template sees only what is declared.
  { name: "a", userTemplate: ({ servcie }) => servcie },
  // @ts-expect-error Hooks are synchronous.
  { name: "a", ordering: async (entries) => entries },
  // @ts-expect-error There are two built-in renderers.
  { name: "a", renderer: "html" },
];
