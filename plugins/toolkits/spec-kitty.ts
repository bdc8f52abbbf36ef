import type { OpenFile, Toolkit } from "../../src/index.js";

/** From version 3, the lanes are in the feature's `status.json`, and no longer in front matter. */
function status(text: string, _file: string, open: OpenFile) {
  const id = /^work_package_id: *["']?([\w-]+)/m.exec(text)?.[1];
  const json = id && open("../status.json");
  const lane: unknown = json && JSON.parse(json).work_packages?.[id]?.lane;
  return typeof lane === "string" ? { status: lane } : undefined;
}

export default {
  name: "spec-kitty",
  features: "kitty-specs/*",
  home: ".kittify",
  tasks: {
    cards: [{ files: "kitty-specs/*/tasks", id: "work_package_id", status: "lane", after: "dependencies" }],
    status,
    done: "approved",
    held: ["for_review", "in_review"],
    carries: "requirement_refs",
  },
  rules: [{ files: ".kittify/memory/constitution.md" }],
  directions: ".kittify/{missions,templates,scripts,agents.md}",
  secondary: ["review-cycle-*.md", "mission-review.md"],
} satisfies Toolkit;
