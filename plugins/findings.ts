import userEn from "../presets/default/findings/user.en.njk";
import userJa from "../presets/default/findings/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import { objectOf, TEXT } from "./common.js";

const place = { file: TEXT, line: { type: "integer" } };

export default {
  name: "default.findings",
  extends: "default.review",
  version: "1.1.0",
  description: "Review a diff against the specs, and reply with findings as JSON",
  userTemplate: { en: userEn, ja: userJa },
  outputSchema: objectOf({
    findings: {
      type: "array",
      items: objectOf({
        severity: { type: "string", enum: ["blocker", "major", "minor"] },
        summary: TEXT,
        fix: TEXT,
        code: objectOf(place),
        spec: { anyOf: [objectOf({ ...place, quote: TEXT }), { type: "null" }] },
      }),
    },
    stale_specs: { type: "array", items: objectOf({ ...place, why: TEXT }) },
  }),
} satisfies PresetPlugin;
