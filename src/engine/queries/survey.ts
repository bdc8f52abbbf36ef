import { highest } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { resolveSeed } from "../tree/seeds.js";
import type { SpecSettings } from "../tree/settings.js";
import { takeSnapshot } from "../tree/snapshot.js";
import { fileWeight } from "../tree/text-kinds.js";

/** What a shell asks on its own behalf, as to complete an argument. It warns of nothing. */
export function surveyOf(settings: SpecSettings) {
  const snapshot = takeSnapshot({ ...settings, warn() {} });
  return {
    ids: snapshot.specs.map(({ id }) => id),
    /** The ID of a spec that makes a good first seed. */
    sample: () => highest(snapshot.specs, (spec) => fileWeight(spec, settings.conventions, false))[0]?.id,
    isSeed: (seed: string) =>
      attempt(
        () => resolveSeed(snapshot, seed),
        () => {},
      ) !== undefined,
    toolkits: async () => (await import("./recognised.js")).recognisedIn(snapshot),
    skipped: async () => (await import("../code/source-files.js")).sourcesOf(snapshot).skipped,
  };
}
