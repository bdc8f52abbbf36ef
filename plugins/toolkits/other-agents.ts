import type { Toolkit } from "../../src/index.js";

/** Codex, and the other agents that read AGENTS.md. */
export default {
  name: "agents.md",
  rules: [
    { files: "agents.md", per_folder: true },
    { files: "agents.override.md", replaces: "agents.md", per_folder: true },
  ],
  boilerplate: [".agents", ".codex", ".windsurf", ".opencode", ".serena"],
} satisfies Toolkit;
