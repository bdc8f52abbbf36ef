import systemEn from "../presets/default/review/system.en.njk";
import systemJa from "../presets/default/review/system.ja.njk";
import userEn from "../presets/default/review/user.en.njk";
import userJa from "../presets/default/review/user.ja.njk";
import { BOILERPLATE_SECTIONS } from "../src/core/select/reading-order.js";
import type { PresetPlugin } from "../src/index.js";
import { partials } from "./common.js";

export default {
  name: "default.review",
  version: "1.4.0",
  description: "Review the specs, or attached code against them",
  systemTemplate: { en: systemEn, ja: systemJa },
  userTemplate: { en: userEn, ja: userJa },
  partials,
  renderer: "compact",
  // What the work is judged by comes first.
  ordering: {
    roles: ["req", "test", "if", "data", "arch", "steer", "task"],
    sections: ["llm_brief"],
    prefer: [
      "abstract",
      "*acceptance*",
      "*requirements",
      "*scenarios*",
      "*constraints",
      "*invariants",
      "*errors",
      "*edge_cases",
      "security*",
      "*compatibility",
      "specification",
      "decision*",
      "consequences",
      "risks*",
    ],
    exclude: BOILERPLATE_SECTIONS,
  },
} satisfies PresetPlugin;
