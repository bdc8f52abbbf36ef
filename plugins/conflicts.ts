import userEn from "../presets/default/conflicts/user.en.njk";
import userJa from "../presets/default/conflicts/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import { objectOf, PLACE, partials, TEXT } from "./common.js";

export default {
  name: "default.conflicts",
  version: "1.0.0",
  description: "Find the earlier requirements that a later feature overrides, and reply as JSON (conflicts asks this)",
  systemTemplate: {
    en: 'You compare the requirements of a project\'s features.\n\n{% include "ground-rules.en" %}',
    ja: 'プロジェクトの機能どうしで、要件を比べてください。\n\n{% include "ground-rules.ja" %}',
  },
  userTemplate: { en: userEn, ja: userJa },
  partials,
  renderer: "compact",
  inputSchema: {
    type: "object",
    properties: {
      later_files: { type: "array", items: TEXT, default: [], description: "The files of the later feature" },
    },
  },
  outputSchema: objectOf({
    overrides: {
      type: "array",
      items: objectOf({ later: PLACE, earlier: PLACE, why: TEXT, extent: { type: "string", enum: ["whole", "part"] } }),
    },
  }),
} satisfies PresetPlugin;
