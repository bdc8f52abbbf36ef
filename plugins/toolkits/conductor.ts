import type { Toolkit } from "../../src/index.js";

export default {
  name: "conductor",
  features: "conductor/tracks/*",
  rules: [{ files: ["conductor/{workflow,tech-stack}.md", "conductor/code_styleguides"] }],
} satisfies Toolkit;
