import type { Toolkit } from "../../src/index.js";

export default {
  name: "cursor",
  rules: [
    {
      files: [".cursor/rules/**/*.mdc", "**/.cursor/rules/**/*.mdc"],
      globs: "globs",
      anchored: true,
      mode: { key: "alwaysApply", always: "true" },
      by_default: false,
      per_folder: true,
    },
  ],
  boilerplate: ".cursor",
} satisfies Toolkit;
