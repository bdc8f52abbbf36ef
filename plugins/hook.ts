import userEn from "../presets/default/hook/user.en.njk";
import userJa from "../presets/default/hook/user.ja.njk";
import type { PresetPlugin } from "../src/index.js";
import { TEXT } from "./common.js";

const listOf = (properties: Record<string, object>, description: string, optional?: Record<string, object>) => ({
  type: "array",
  items: { type: "object", required: Object.keys(properties), properties: { ...properties, ...optional } },
  default: [],
  description,
});
const FLAG = { type: "boolean" };

export default {
  name: "default.hook",
  version: "2.0.0",
  description: "Tell a coding agent what its change must keep true (the hook says this)",
  needsContext: false,
  userTemplate: { en: userEn, ja: userJa },
  inputSchema: {
    type: "object",
    properties: {
      requirements: listOf(
        { id: TEXT, place: TEXT, text: TEXT, at: TEXT, sure: FLAG, broken: FLAG },
        "Those that the change touches, each with the changed line that is closest to it",
        { why: { type: "string", enum: ["changed", "cited", "guessed", "finished"] }, name: TEXT, target: TEXT },
      ),
      gaps: listOf({ kind: TEXT, place: TEXT, message: TEXT }, "The gaps of the change"),
      stale: { type: "integer", default: 0, description: "How many other verdicts the change made stale" },
      more: { type: "integer", default: 0, description: "How many others had no room" },
    },
  },
} satisfies PresetPlugin;
