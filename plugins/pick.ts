import userEn from "../presets/default/pick/user.en.njk";
import userJa from "../presets/default/pick/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import { GLOSSARY, objectOf } from "./common.js";

export default {
  name: "default.pick",
  version: "1.0.0",
  description: "Pick from an outline the passages that a task or a diff needs (--assist asks this)",
  needsContext: false,
  userTemplate: { en: userEn, ja: userJa },
  inputSchema: {
    type: "object",
    required: ["subject", "outline"],
    properties: {
      kind: { enum: ["task", "diff"], default: "task" },
      subject: { type: "string", description: "The text of the task or the diff" },
      outline: { type: "string", description: "The passages, each with its number" },
      most: { type: "integer", default: 12, description: "How many to pick" },
      glossary: GLOSSARY,
    },
  },
  outputSchema: objectOf({ picks: { type: "array", items: { type: "integer" } } }),
} satisfies PresetPlugin;
