import type { Toolkit } from "../../src/index.js";

export default {
  name: "copilot",
  rules: [
    { files: ".github/copilot-instructions.md" },
    { files: ".github/instructions/**/*.instructions.md", globs: "applyTo", anchored: true, by_default: false },
  ],
} satisfies Toolkit;
