import systemEn from "../presets/default/audit/system.en.njk";
import systemJa from "../presets/default/audit/system.ja.njk";
import userEn from "../presets/default/audit/user.en.njk";
import userJa from "../presets/default/audit/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import { objectOf, partials, TEXT } from "./common.js";

const LINE = { type: "integer" };

export default {
  name: "default.audit",
  version: "1.0.0",
  description: "Judge whether the code meets some requirements, and reply with verdicts as JSON (audit asks this)",
  systemTemplate: { en: systemEn, ja: systemJa },
  userTemplate: { en: userEn, ja: userJa },
  partials,
  renderer: "compact",
  inputSchema: {
    type: "object",
    properties: {
      requirements: {
        type: "array",
        items: objectOf({ id: TEXT, file: TEXT, line: LINE }),
        default: [],
        description: "The requirements to judge. With none, all that the context has",
      },
      second_look: { type: "boolean", default: false, description: "The code was found by the model's own words" },
    },
  },
  outputSchema: objectOf({
    verdicts: {
      type: "array",
      items: objectOf({
        id: TEXT,
        demands: TEXT,
        does: TEXT,
        verdict: { type: "string", enum: ["met", "broken", "unknown", "not_code"] },
        evidence: { type: "array", items: objectOf({ file: TEXT, line: LINE, quote: TEXT }) },
        search: { type: "array", items: TEXT },
      }),
    },
  }),
} satisfies PresetPlugin;
