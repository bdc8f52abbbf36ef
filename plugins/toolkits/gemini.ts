import type { Toolkit } from "../../src/index.js";

export default {
  name: "gemini",
  rules: [{ files: ["gemini.md", ".gemini/gemini.md"], per_folder: true }],
  boilerplate: ".gemini",
} satisfies Toolkit;
