import systemEn from "../presets/default/answer/system.en.njk";
import systemJa from "../presets/default/answer/system.ja.njk";
import userEn from "../presets/default/answer/user.en.njk";
import userJa from "../presets/default/answer/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import { partials } from "./common.js";

export default {
  name: "default.answer",
  version: "1.3.0",
  description: "Answer a question from the specs, with citations",
  systemTemplate: { en: systemEn, ja: systemJa },
  userTemplate: { en: userEn, ja: userJa },
  partials,
  renderer: "compact",
  // A question may be about anything, so no section is preferred, and only the ranking weighs boilerplate down.
  ordering: {},
} satisfies PresetPlugin;
