import systemEn from "../presets/default/summarize/system.en.njk";
import systemJa from "../presets/default/summarize/system.ja.njk";
import userEn from "../presets/default/summarize/user.en.njk";
import userJa from "../presets/default/summarize/user.ja.njk";
import { BOILERPLATE_SECTIONS } from "../src/core/select/reading-order.js";
import type { PresetPlugin } from "../src/index.js";
import { partials } from "./common.js";

export default {
  name: "default.summarize",
  version: "1.4.0",
  description: "Brief a newcomer on the specs",
  systemTemplate: { en: systemEn, ja: systemJa },
  userTemplate: { en: userEn, ja: userJa },
  partials,
  renderer: "compact",
  // The why comes before the how.
  ordering: {
    roles: ["steer", "req", "arch", "if", "data", "test", "task"],
    sections: ["llm_brief", "*summary", "abstract", "overview"],
    prefer: [
      "*summary",
      "abstract",
      "overview",
      "purpose",
      "why",
      "motivation",
      "goals*",
      "decision*",
      "what_changes",
      "scope*",
      "context",
      "consequences",
    ],
    exclude: BOILERPLATE_SECTIONS,
  },
} satisfies PresetPlugin;
