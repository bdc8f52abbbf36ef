import userEn from "../presets/default/terms/user.en.njk";
import userJa from "../presets/default/terms/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import { GLOSSARY, objectOf, TEXT } from "./common.js";

export default {
  name: "default.terms",
  version: "1.0.0",
  description: "Suggest the words that the specs would use for a question (--assist asks this)",
  needsContext: false,
  userTemplate: { en: userEn, ja: userJa },
  inputSchema: {
    type: "object",
    required: ["question"],
    properties: {
      question: TEXT,
      languages: { type: "array", items: TEXT, default: ["en"], description: "The tags of the specs' languages" },
      glossary: GLOSSARY,
    },
  },
  outputSchema: objectOf({ terms: { type: "array", items: TEXT } }),
} satisfies PresetPlugin;
