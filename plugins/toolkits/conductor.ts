import type { Toolkit } from "../../src/index.js";

export default {
  name: "conductor",
  features: "{conductor,.conductor}/{tracks,archive}/*",
  requirements: {
    files: "spec.md",
    headings: [String.raw`(?:[\w/&-]+ ){0,3}Requirements`, "(?:Acceptance|Success) Criteria"],
  },
  rules: [{ files: ["conductor/{workflow,tech-stack}.md", "conductor/code_styleguides"] }],
} satisfies Toolkit;
