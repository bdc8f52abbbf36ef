import groundRulesEn from "../presets/default/partials/ground-rules.en.njk";
import groundRulesJa from "../presets/default/partials/ground-rules.ja.njk";
import targetsEn from "../presets/default/partials/targets.en.njk";
import targetsJa from "../presets/default/partials/targets.ja.njk";

export const partials = {
  "ground-rules.en": groundRulesEn,
  "ground-rules.ja": groundRulesJa,
  "targets.en": targetsEn,
  "targets.ja": targetsJa,
};

/** Sections about the document and not about its subject. */
export const boilerplate = [
  "usage",
  "read_next",
  "copyright",
  "doc_role",
  "operation_guidelines",
  "このドキュメントの役割",
  "運用上の目安*",
  "execution_flow",
  "execution_status",
  "quick_guidelines",
  "progress_tracking",
  "review_acceptance_checklist",
  "parallel_execution_examples",
];
