// All that can be asked of a project's files. The engine is loaded only as far as each question needs it.

import { type SecretsMode, withSecretsMode } from "../engine/privacy/policy.js";
import type { BrowseOptions } from "../engine/queries/browse/browse.js";
import type { SearchOptions } from "../engine/queries/browse/search.js";
import type { Attachment } from "../engine/queries/context/attachments.js";
import type { ContextOptions } from "../engine/queries/context/build-context.js";
import type { Purpose, TraceOptions } from "../engine/queries/trace/trace.js";
import type { SpecSettings } from "../engine/tree/settings.js";
import { expectBudget } from "../prompt/bundle/options.js";
import { checkedOptions } from "./work-options.js";

const browse = () => import("../engine/queries/browse/browse.js");

export function queriesOf(specSettings: () => Promise<SpecSettings>) {
  async function ofTree<Engine, Result>(
    load: () => Promise<Engine>,
    ask: (engine: Engine, settings: SpecSettings) => Result | Promise<Result>,
  ): Promise<Result> {
    return ask(await load(), await specSettings());
  }

  return {
    async context(seeds: readonly string[], options: ContextOptions = {}) {
      expectBudget(checkedOptions(options).maxTokens);
      return ofTree(
        () => import("../engine/queries/context/build-context.js"),
        ({ buildContext }, settings) => buildContext(seeds, options, settings),
      );
    },
    async attachments(attach: readonly Attachment[], secrets: SecretsMode | undefined) {
      const { readAttachments } = await import("../engine/queries/context/attachments.js");
      return readAttachments(attach, withSecretsMode(await specSettings(), secrets));
    },
    list: (seed?: string, options: BrowseOptions = {}) =>
      ofTree(browse, ({ listSpecs }, settings) => listSpecs(seed, options, settings)),
    tasks: (seed?: string, options: BrowseOptions & { open?: boolean } = {}) =>
      ofTree(browse, ({ listTasks }, settings) => listTasks(seed, options, settings)),
    show: (target: string, options: BrowseOptions & { outline?: boolean } = {}) =>
      ofTree(browse, ({ showSpec }, settings) => showSpec(target, options, settings)),
    search: (query: string | readonly string[], options: SearchOptions = {}) =>
      ofTree(
        () => import("../engine/queries/browse/search.js"),
        ({ searchSpecs }, settings) => searchSpecs(query, checkedOptions(options), settings),
      ),
    trace: (target?: string, options: TraceOptions = {}, purpose?: Purpose) =>
      ofTree(
        () => import("../engine/queries/trace/trace.js"),
        ({ traceOf }, settings) => traceOf(target, checkedOptions(options), settings, purpose),
      ),
    lineReader: async (secrets?: SecretsMode) =>
      (await import("../engine/queries/lines.js")).lineReader(withSecretsMode(await specSettings(), secrets)),
    nextSeed: (seeds: readonly string[]) => ofTree(browse, ({ nextSeed }, settings) => nextSeed(seeds, settings)),
    languages: async () =>
      (await import("../engine/tree/languages.js")).languagesAt({ ...(await specSettings()), warn() {} }),
    survey: async () => (await import("../engine/queries/survey.js")).surveyOf(await specSettings()),
  };
}

export type Queries = ReturnType<typeof queriesOf>;
