import userEn from "../presets/default/fix/user.en.njk";
import userJa from "../presets/default/fix/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import agent from "./agent.js";

// A copy and not `extends`, so that a config which adjusts the wording of default.agent does not reach it.
export default {
  ...agent,
  name: "default.fix",
  version: "1.0.0",
  description: "Change the code so that a broken requirement holds, and add a test",
  userTemplate: { en: userEn, ja: userJa },
} satisfies PresetPlugin;
