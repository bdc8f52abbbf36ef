import systemEn from "../presets/default/agent/system.en.njk";
import systemJa from "../presets/default/agent/system.ja.njk";
import userEn from "../presets/default/agent/user.en.njk";
import userJa from "../presets/default/agent/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import codegen from "./codegen.js";

// A copy and not `extends`, so that a config which adjusts the wording of default.codegen does not reach it.
export default {
  ...codegen,
  name: "default.agent",
  version: "1.2.0",
  description: "Implement a task in the repository: edit, test, and tick its box",
  systemTemplate: { en: systemEn, ja: systemJa },
  userTemplate: { en: userEn, ja: userJa },
} satisfies PresetPlugin;
