import userEn from "../presets/default/amend/user.en.njk";
import userJa from "../presets/default/amend/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import agent from "./agent.js";

export default {
  ...agent,
  name: "default.amend",
  version: "1.0.0",
  description: "Edit a spec so that it says what is now true of a broken or overridden requirement",
  systemTemplate: {
    en: 'You keep the specs of a project true. You edit specs, and never code.\n\n{% include "ground-rules.en" %}',
    ja: '仕様を実態に合わせてください。編集するのは仕様だけで、コードには触れません。\n\n{% include "ground-rules.ja" %}',
  },
  userTemplate: { en: userEn, ja: userJa },
} satisfies PresetPlugin;
