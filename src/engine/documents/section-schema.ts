import { IoriPromptError, lines } from "../../core/base/error.js";
import { pathFrom, statOf } from "../../core/files/paths.js";
import { readData } from "../../core/files/yaml.js";
import { validate } from "../../core/generated/section-schema.js";
import { checked } from "../../core/schema/faults.js";
import { expectReadable, type Reach } from "../io/reach.js";
import { ruleIdOf } from "./rule-id.js";

export interface SectionRule {
  readonly id: string;
  /** Its heading, less numbering and notes. */
  readonly name: string;
  readonly kinds: readonly string[];
  /** Whether `--sections schema` keeps it. */
  readonly packed: boolean;
}

/** The rules of the project's section schema, in either format. A schema that is gone only matters if it must filter. */
export function readSectionRules(reach: Reach, path: string | undefined, mustFilter: boolean): SectionRule[] {
  const { root, warn } = reach;
  const name = path && pathFrom(root, path);
  if (!path || !name || !statOf(path)) {
    const fault = name ? `the section schema ${name} does not exist` : "the config names no section schema";
    if (mustFilter) throw new IoriPromptError("CONFIG_INVALID", lines(`cannot filter sections by schema: ${fault}`));
    if (name) warn(`${fault}, so sections are named by their headings`);
    return [];
  }
  expectReadable(reach, path, name);
  const { rules = [], sections = [] } = checked(
    validate,
    readData(path, name) ?? {},
    "CONFIG_INVALID",
    `${name} is not a valid section schema`,
  );
  return [
    ...rules.map(({ id, heading, kinds = ["*"], tool_source }) => ({
      id,
      name: ruleIdOf(heading.text),
      kinds,
      packed: tool_source === true,
    })),
    ...sections.map(({ section_id, heading, applies_to_kinds = ["*"], include_in = [] }) => ({
      id: section_id,
      name: ruleIdOf(heading),
      kinds: applies_to_kinds,
      packed: include_in.includes("pack"),
    })),
  ];
}

export function ruleFor(rules: readonly SectionRule[], name: string, kind: string): SectionRule | undefined {
  return rules.find((rule) => rule.name === name && (rule.kinds.includes(kind) || rule.kinds.includes("*")));
}
