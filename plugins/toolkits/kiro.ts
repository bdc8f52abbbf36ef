import type { Toolkit } from "../../src/index.js";

/** A list may end with a graph of waves, each of which waits for the one before. */
function waits(text: string): Record<string, string[]> {
  const graph = text.slice(Math.max(text.lastIndexOf('"waves"'), 0)).match(/^"waves"[^`]*/)?.[0] ?? "";
  const waves = Array.from(
    graph.matchAll(/"tasks":\s*\[([^\]]*)\]/g),
    ([, list = ""]) => list.match(/\d+(?:\.\d+)*/g) ?? [],
  );
  return Object.fromEntries(waves.flatMap((wave, at) => wave.map((label) => [label, waves.slice(0, at).flat()])));
}

/** It also serves cc-sdd, which keeps the same layout. Teams often move that layout elsewhere, and keep its citations. */
export default {
  name: "kiro",
  features: "**/.kiro/specs/*",
  home: ".kiro",
  tasks: { files: "tasks.md", waits },
  citations: [
    {
      pattern: String.raw`(?<![a-z-])(?:Propert(?:y|ies)|プロパティ)[*_: ]*(\d+(?:\s*(?:[,、~〜–-]|and\b)\s*\d+)*)(?![a-z\d])`,
      defines: "property|プロパティ",
      files: "*",
    },
    {
      pattern: String.raw`(?<![a-z-])(?:Depends|依存)[*_: ]*(\d+(?:\.\d+)*(?:\s*[,、~〜–-]\s*\d+(?:\.\d+)*)*)(?![a-z\d])`,
      defines: "task",
      within: "^tasks$",
      local: true,
      files: "tasks.md",
    },
    { pattern: String.raw`_Boundary:\s*(\S.{0,1000}?)_(?!\w)`, files: "tasks.md" },
  ],
  rules: [
    {
      files: [".kiro/steering", "steering"],
      globs: "fileMatchPattern",
      mode: { key: "inclusion", always: "always", by_file: "fileMatch" },
    },
  ],
  directions: "**/.kiro/settings",
  boilerplate: "spec.json",
  stock: [
    {
      file: "^# (?:Agentic SDLC|AI-DLC) and Spec-Driven Development",
      paragraph: String.raw`kiro|spec\.json|spec-driven|\.\w+/skills|^## Development Rules`,
    },
  ],
} satisfies Toolkit;
