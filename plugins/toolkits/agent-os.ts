import type { Toolkit } from "../../src/index.js";

export default {
  name: "agent-os",
  features: "{.agent-os,agent-os}/specs/*",
  home: ".agent-os",
  rules: [{ files: [".agent-os/standards", "agent-os/standards"] }],
  directions: "{.agent-os,agent-os}/{instructions,commands,claude-code}",
  secondary: ["recaps", "spec-lite.md", "verification"],
} satisfies Toolkit;
