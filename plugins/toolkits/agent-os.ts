import type { Toolkit } from "../../src/index.js";

export default {
  name: "agent-os",
  features: "{.agent-os,agent-os}/specs/*",
  home: ".agent-os",
  requirements: {
    files: "spec.md",
    headings: ["(?:Specific |Core |(?:Non-)?Functional )?Requirements", "Spec Scope", "Expected Deliverables?"],
  },
  rules: [{ files: [".agent-os/standards", "agent-os/standards"] }],
  directions: "{.agent-os,agent-os}/{instructions,commands,claude-code}",
  secondary: [
    "recaps",
    "spec-lite.md",
    "verification",
    "verifications",
    "planning",
    "implementation",
    "implementations",
  ],
} satisfies Toolkit;
