import systemEn from "../presets/default/audit/system.en.njk";
import systemJa from "../presets/default/audit/system.ja.njk";
import userEn from "../presets/default/audit/user.en.njk";
import userJa from "../presets/default/audit/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import { LINE, objectOf, PLACE, partials, TEXT } from "./common.js";

const flag = (description: string) => ({ type: "boolean", default: false, description });

const VERDICT = objectOf({
  id: TEXT,
  demands: TEXT,
  does: TEXT,
  verdict: { type: "string", enum: ["met", "broken", "unknown", "not_code", "superseded"] },
  evidence: { type: "array", items: objectOf({ file: TEXT, line: LINE, quote: TEXT }) },
  search: { type: "array", items: TEXT },
});

export default {
  name: "default.audit",
  version: "2.0.0",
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
      second_look: flag("These requirements were unknown or broken at the first look"),
      has_later: flag("The context also has requirements of later features"),
      has_diff: flag("The context has the change that led to this audit"),
      can_open_files: flag("The judge is an agent, which can read the project itself"),
    },
  },
  outputSchema: objectOf({
    verdicts: {
      type: "array",
      items: {
        ...VERDICT,
        properties: {
          ...VERDICT.properties,
          overridden_by: { type: "array", items: PLACE },
        },
      },
    },
  }),
} satisfies PresetPlugin;
