import type { Toolkit } from "../../src/index.js";

export default {
  name: "claude-code",
  rules: [
    { files: ["claude.md", ".claude/claude.md"], per_folder: true },
    { files: [".claude/rules", "**/.claude/rules"], globs: "paths", anchored: true, per_folder: true },
  ],
  boilerplate: ".claude",
} satisfies Toolkit;
