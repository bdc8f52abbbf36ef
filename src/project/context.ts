import { IoriPromptError } from "../base/error.js";
import { expectBudget } from "../bundle/options.js";
import type { Entry } from "../contracts/context.js";
import { readContext } from "../contracts/read-context.js";
import type { ContextBundle, ContextItem } from "../generated/context-bundle.js";
import type { SpecSettings } from "../graph/settings.js";
import { expectOption, refuseSnakeCase } from "../schema/options.js";
import { fitBudget } from "../select/fit-budget.js";
import { applyRules } from "../select/ordering.js";
import { isSeed } from "../select/via.js";
import { type Attachment, readAttachments } from "./attachments.js";
import { warnOfCuts } from "./cuts.js";
import { gather } from "./gather.js";

/** The options of `project.context`. */
export interface ContextOptions {
  /** How many hops of strong links to follow. The default is 1, and 0 brings no neighbours. */
  depth?: number;
  /** Only neighbours of these roles. */
  roles?: readonly string[];
  /** Bounds the sum of `approx_tokens`. For an exact budget, give `maxTokens` to `prompt`. */
  maxTokens?: number;
  /** `schema` keeps only the sections that the section schema marks for prompts. The default is `all`. */
  sections?: "all" | "schema";
  /** Paths or globs of Markdown files to add, beside the config's. */
  always?: readonly string[];
  /** Code or diffs to add. They are never cut. */
  attach?: readonly Attachment[];
}

const isTexts = (value: unknown) =>
  Array.isArray(value) && value.every((member) => typeof member === "string" && member !== "");

function withinBudget(
  items: readonly ContextItem[],
  maxTokens: number,
  { warn, conventions }: SpecSettings,
): ContextItem[] {
  const read = readContext({ items }).items;
  const entries = applyRules(read, {}, conventions);
  const cost = ({ section }: Entry) => section.approx_tokens;
  const fit = fitBudget(entries, maxTokens, {
    cost,
    measure: (kept) => [...kept].reduce((sum, entry) => sum + cost(entry), 0),
  });
  warnOfCuts(entries, fit, maxTokens, warn);
  const kept = new Set([...fit.kept].map(({ section }) => section));
  return items
    .map((item, i) => ({
      ...item,
      sections: item.sections.filter((_, index) => kept.has(read[i]?.sections[index] as Entry["section"])),
    }))
    .filter((item) => item.sections.length > 0 || isSeed(item));
}

export async function buildContext(
  seeds: readonly string[],
  options: ContextOptions,
  settings: SpecSettings,
): Promise<Required<ContextBundle>> {
  const { depth = 1, roles, maxTokens, sections = "all", always = [], attach = [] } = options;
  refuseSnakeCase(options, ["maxTokens"]);
  if (!isTexts(seeds) || seeds.length === 0)
    throw new IoriPromptError("USAGE", "the seeds must be a list of one or more IDs or paths");
  expectOption("depth", depth, Number.isInteger(depth) && depth >= 0, "a whole number");
  expectOption("roles", roles ?? undefined, isTexts(roles), "a list of roles");
  expectOption("sections", sections, sections === "all" || sections === "schema", "all or schema");
  expectOption("always", always, isTexts(always), "a list of paths or globs");
  expectOption("attach", attach, Array.isArray(attach), "a list");
  expectBudget(maxTokens);

  const specs = await gather(seeds, { depth, roles, always, packedOnly: sections === "schema" }, settings);
  const all = [...specs, ...(await readAttachments(attach, settings))];
  const items = maxTokens === undefined ? all : withinBudget(all, maxTokens, settings);
  return {
    seed_ids: specs.filter(isSeed).map(({ id }) => id),
    strategy: sections === "schema" ? "schema" : "default",
    depth,
    roles: roles ? [...roles] : null,
    max_tokens: maxTokens ?? null,
    approx_tokens_total: items
      .flatMap((item) => item.sections)
      .reduce((sum, section) => sum + (section.approx_tokens ?? 0), 0),
    items,
  };
}
