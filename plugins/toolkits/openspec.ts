import type { Toolkit } from "../../src/index.js";

export default {
  name: "openspec",
  features: ["**/openspec/changes/*", "**/openspec/specs/*"],
  home: "openspec/{changes,specs}",
  rules: [{ files: ["openspec/config.{yaml,yml}", "openspec/project.md"] }],
  directions: ["opsx", "opsx-*.md", ".*/openspec", "openspec/agents.md"],
  boilerplate: ".openspec.yaml",
  stock: [{ block: "<!-- OPENSPEC[: ]START -->.*?<!-- OPENSPEC[: ]END -->" }],
  deltas: {
    changes: "**/changes/*",
    path: "^(.*/)?changes/(?:archive/)?[^/]+/(specs/.+)$",
    base: "$1$2",
    sections: "^(?:modified|removed|renamed)_requirements$",
  },
} satisfies Toolkit;
