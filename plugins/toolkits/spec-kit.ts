import type { Toolkit } from "../../src/index.js";

export default {
  name: "spec-kit",
  features: "specs/[0-9][0-9][0-9]*-*",
  home: ".specify",
  citations: [
    {
      pattern: String.raw`\b(?:Constitution(?: Principles?)?|Principles?) §?((?:[IVX]+|\d+)(?:(?:, | and | & )[IVX]+)*)\b`,
      defines: "principle|article",
      within: "^constitution$",
      files: "*",
    },
  ],
  rules: [{ files: ".specify/memory/constitution.md" }],
  directions: "**/.specify/{templates,scripts,extensions,integrations,presets}",
  stock: [{ block: "<!-- SPECKIT[: ]START -->.*?<!-- SPECKIT[: ]END -->" }],
  active: { file: ".specify/feature.json", key: "feature_directory" },
} satisfies Toolkit;
