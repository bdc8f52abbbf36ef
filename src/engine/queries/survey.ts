import { highest } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { resolveSeed } from "../tree/seeds.js";
import type { SpecSettings } from "../tree/settings.js";
import { fileWeight } from "../tree/text-kinds.js";
import { readTree } from "../tree/tree.js";

/** What a shell asks on its own behalf, as to complete an argument. It warns of nothing. */
export function surveyOf(settings: SpecSettings) {
  const tree = readTree({ ...settings, warn() {} });
  return {
    ids: tree.specs.map(({ id }) => id),
    /** The ID of a spec that makes a good first seed. */
    sample: () => highest(tree.specs, (spec) => fileWeight(spec, settings.conventions, false))[0]?.id,
    isSeed: (seed: string) =>
      attempt(
        () => resolveSeed(tree, seed),
        () => {},
      ) !== undefined,
    toolkits: async () => (await import("./recognised.js")).recognisedIn(tree),
    passedOver: async () => (await import("../code/source-files.js")).codeOf(tree).passedOver,
  };
}
