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
