// All that can be asked of a project's files. The engine is loaded only as far as each question needs it.

import type { SecretsMode } from "../engine/privacy/policy.js";
import { withSecretsMode } from "../engine/privacy/policy.js";
import type { BrowseOptions } from "../engine/queries/browse/browse.js";
import type { SearchOptions } from "../engine/queries/browse/search.js";
import type { Attachment } from "../engine/queries/context/attachments.js";
import type { ContextOptions } from "../engine/queries/context/build-context.js";
import type { TraceOptions } from "../engine/queries/trace/trace.js";
import type { SpecSettings } from "../engine/tree/settings.js";
import { expectBudget } from "../prompt/bundle/options.js";
import { checkedOptions } from "./work-options.js";

export function queriesOf(specSettings: () => Promise<SpecSettings>) {
  const browse = () => import("../engine/queries/browse/browse.js");
  return {
    async context(seeds: readonly string[], options: ContextOptions = {}) {
      const { buildContext } = await import("../engine/queries/context/build-context.js");
      expectBudget(checkedOptions(options).maxTokens);
      return buildContext(seeds, options, await specSettings());
    },
    async attachments(attach: readonly Attachment[], secrets: SecretsMode | undefined) {
      const { readAttachments } = await import("../engine/queries/context/attachments.js");
      return readAttachments(attach, withSecretsMode(await specSettings(), secrets));
    },
    list: async (seed?: string, options: BrowseOptions = {}) =>
      (await browse()).listSpecs(seed, options, await specSettings()),
    tasks: async (seed?: string, options: BrowseOptions & { open?: boolean } = {}) =>
      (await browse()).listTasks(seed, options, await specSettings()),
    show: async (target: string, options: BrowseOptions & { outline?: boolean } = {}) =>
      (await browse()).showSpec(target, options, await specSettings()),
    search: async (query: string | readonly string[], options: SearchOptions = {}) =>
      (await import("../engine/queries/browse/search.js")).searchSpecs(
        query,
        checkedOptions(options),
        await specSettings(),
      ),
    trace: async (target?: string, options: TraceOptions = {}) =>
      (await import("../engine/queries/trace/trace.js")).traceOf(target, checkedOptions(options), await specSettings()),
    briefTrace: async (diff: Uint8Array) =>
      (await import("../engine/queries/trace/trace.js")).traceOf(undefined, { diff }, await specSettings(), true),
    lineReader: async (secrets?: SecretsMode) =>
      (await import("../engine/queries/lines.js")).lineReader(withSecretsMode(await specSettings(), secrets)),
    nextSeed: async (seeds: readonly string[]) => (await browse()).nextSeed(seeds, await specSettings()),
    languages: async () =>
      (await import("../engine/tree/languages.js")).languagesAt({ ...(await specSettings()), warn() {} }),
    survey: async () => (await import("../engine/queries/survey.js")).surveyOf(await specSettings()),
  };
}

export type Queries = ReturnType<typeof queriesOf>;
