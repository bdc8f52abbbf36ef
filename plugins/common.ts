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

export const TEXT = { type: "string" };
export const LINE = { type: "integer" };

/** The schema of an object with just these properties, which is the form that every provider can enforce. */
export const objectOf = (properties: Record<string, object>) => ({
  type: "object",
  required: Object.keys(properties),
  additionalProperties: false,
  properties,
});

export const GLOSSARY = { type: "string", default: "", description: "The project's own words, with what they mean" };

export const PLACE = objectOf({ file: TEXT, line: LINE });
