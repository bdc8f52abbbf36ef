import { IoriPromptError } from "./error.js";

const MIB = 1024 * 1024;

const LIMITS = {
  json: { most: 64 * MIB, name: "64 MiB of JSON input" },
  file: { most: 8 * MIB, name: "8 MiB for a spec, attached or YAML file" },
  lines: { most: 100_000, name: "100,000 lines for a spec" },
  indent: { most: 1000, name: "1,000 columns of indent for a list" },
  glob: { most: 4096, name: "4,096 characters for a glob" },
  template: { most: MIB, name: "1 MiB for a template" },
  query: { most: 100_000, name: "100,000 characters for a query" },
  diff: { most: 8 * MIB, name: "8 MiB for a diff" },
  rawDiff: { most: 64 * MIB, name: "64 MiB for a diff with its lock files and generated files" },
  turns: { most: 10_000, name: "10,000 turns in a history" },
  history: { most: 8 * MIB, name: "8 MiB for a history" },
  request: { most: 10 * MIB, name: "10 MiB for a request to the preview" },
  tree: { most: 100_000, name: "100,000 files in a tree" },
  depth: { most: 100, name: "100 levels of nesting" },
  values: { most: 1_000_000, name: "1,000,000 values, with YAML aliases expanded" },
  text: { most: 64 * MIB, name: "64 MiB of text, with YAML aliases expanded" },
  work: { most: 64 * MIB, name: "a template's work (2,000,000 steps, or 64 MiB of text)" },
} as const;

export type Limit = keyof typeof LIMITS;

export function enforce(limit: Limit, size: number, subject: string): void {
  const { most, name } = LIMITS[limit];
  if (size > most) throw new IoriPromptError("LIMIT_EXCEEDED", `${subject} is over the limit of ${name}`);
}
