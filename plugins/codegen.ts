import systemEn from "../presets/default/codegen/system.en.njk";
import systemJa from "../presets/default/codegen/system.ja.njk";
import userEn from "../presets/default/codegen/user.en.njk";
import userJa from "../presets/default/codegen/user.ja.njk";
import { BOILERPLATE_SECTIONS } from "../src/core/select/reading-order.js";
import type { PresetPlugin } from "../src/index.js";
import { partials } from "./common.js";

export default {
  name: "default.codegen",
  version: "1.4.0",
  description: "Implement the specs, with tests",
  systemTemplate: { en: systemEn, ja: systemJa },
  userTemplate: { en: userEn, ja: userJa },
  partials,
  renderer: "compact",
  // The contracts that the code must fit come first.
  ordering: {
    roles: ["if", "data", "req", "arch", "test", "task", "steer"],
    sections: ["llm_brief"],
    prefer: [
      "*summary",
      "abstract",
      "*requirements",
      "*schema",
      "*acceptance*",
      "*scenarios*",
      "*inputs*",
      "*outputs*",
      "*errors",
      "*constraints",
      "specification",
      "detailed_design",
      "reference_level_explanation",
      "decision*",
      "technical_context",
      "project_structure",
      "what_changes",
    ],
    exclude: BOILERPLATE_SECTIONS,
  },
} satisfies PresetPlugin;
