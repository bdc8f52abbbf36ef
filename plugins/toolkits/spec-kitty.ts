import type { Toolkit } from "../../src/index.js";

export default {
  name: "spec-kitty",
  features: "kitty-specs/*",
  home: ".kittify",
  tasks: {
    cards: [{ files: "kitty-specs/*/tasks", id: "work_package_id", status: "lane", after: "dependencies" }],
    held: "for_review",
    carries: "requirement_refs",
  },
  rules: [{ files: ".kittify/memory/constitution.md" }],
  directions: ".kittify/{missions,templates,scripts,agents.md}",
} satisfies Toolkit;
