import { lazily, present } from "../core/base/data.js";
import { attempt, type OnWarning, raise } from "../core/base/error.js";
import type { ReadContext, Work } from "../core/contracts/context.js";
import type { Ranker } from "../core/contracts/plugins.js";
import { refuseSnakeCase } from "../core/schema/options.js";
import { warnOfCuts } from "../core/select/cuts.js";
import { WORK } from "../core/select/work.js";
import type { FileCache } from "../engine/documents/file-cache.js";
import { maskContext } from "../engine/privacy/mask-context.js";
import { type SecretsMode, withSecretsMode } from "../engine/privacy/policy.js";
import type { SpecSettings } from "../engine/tree/settings.js";
import { type Build, buildPrompt } from "../prompt/bundle/build.js";
import type { BuildOptions } from "../prompt/bundle/options.js";
import { warnOfLookalikes, warnOfSize } from "../prompt/bundle/warnings.js";
import { type OwnRegistry, type PresetDefinition, resolvePreset } from "../prompt/presets/registry.js";
import type { ResolvedPreset } from "../prompt/presets/resolve.js";
import type { StoreReader } from "../prompt/store/load-preset.js";
import { selectPreset, unknownChoices } from "./config/choose-preset.js";
import { type FoundConfig, fileThat, findConfig } from "./config/find-config.js";
import { privacyOf } from "./config/privacy-settings.js";
import { defaultBudget, withLargestFiles } from "./default-budget.js";
import { loadRegistry, type OnLoadFault } from "./packs/load-registry.js";
import { partNamed } from "./packs/pack-parts.js";
import { counterOf } from "./packs/tokenizers.js";
import { type Queries, queriesOf } from "./queries.js";

/** The options of `loadProject`. */
export interface ProjectOptions {
  /** Where to start. The default is the working folder. */
  cwd?: string;
  /** The config's path. With `false` there is none, and nothing of the project's is run, its packs included. */
  config?: string | false;
  /** The project root, instead of the one that the config's path gives. */
  root?: string;
  /** The program's own presets. The config may extend, adjust and select them. */
  plugins?: readonly PresetDefinition[];
  /** Instead of `prompt.store.url`: a URL, or anything with `get(key)`. */
  store?: string | StoreReader;
  /** The library prints nothing. Without this, warnings are lost. */
  onWarning?: (message: string) => void;
}

/** The options of `project.prompt`. `countTokens` defaults to o200k where there is a `maxTokens`. */
export type PromptOptions = Omit<BuildOptions, "registry"> & {
  /** What to do with keys and passwords in the context, instead of `prompt.context.secrets`. */
  secrets?: SecretsMode;
};

export interface WorkspaceOptions extends ProjectOptions {
  /** Is told which config and which rule decided. */
  onDecision?: (message: string) => void;
  onFault?: OnLoadFault;
  confined?: boolean;
  /** Keeps what it has parsed, for a program that asks more than once. */
  cache?: FileCache;
  /** Is told what was chosen for the user. The default is `onWarning`. */
  onNotice?: OnWarning;
  /** Instead of the config's ranker: the name of a pack's, one to make, or with `false` none. */
  ranker?: string | false | ((workspace: Workspace) => Promise<Ranker>);
  /** The seconds that a ranker has. */
  timeout?: number;
}

/** A loaded project, with what the shells need beyond the public `Project`. */
export interface Workspace extends Queries {
  readonly config: FoundConfig & { cwd: string };
  readonly registry: OwnRegistry;
  readonly warn: OnWarning;
  /** A ContextBundle that we did not make, with its secrets masked. */
  masked(context: ReadContext, secrets?: SecretsMode, isExempt?: (place: number) => boolean): ReadContext;
  /** Where the store is, if there is one. A `file:` URL starts at `base`. */
  readonly store: { at: string | StoreReader; base: string; prefix: string | undefined } | undefined;
  /** For the project's own folders. A shell asks the queries instead. */
  specSettings(): Promise<SpecSettings>;
  /** The config's tokenizer, or else o200k. */
  counter(): Promise<(text: string) => number>;
  /** The config's budget for a kind of work. */
  budgetFor(kind: Work["kind"] | undefined): number | undefined;

  /** The preset that was asked for, else the one that the config selects. By name, it is the store's where it can be. */
  preset(asked: PromptOptions["preset"], context?: ReadContext | null): Promise<ResolvedPreset>;
  /**
   * With `expectsCuts`, only the loss of what is cited or asked for is a warning. A preset's case has its own budget or
   * none, whatever the config says.
   */
  build(
    context: ReadContext | null,
    options: PromptOptions,
    how?: { expectsCuts?: boolean; isCase?: boolean },
  ): Promise<Build>;
}

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  refuseSnakeCase(options, ["onWarning"]);
  const { onWarning: warn = () => {}, onDecision, onFault = raise, plugins = [] } = options;
  const config = await findConfig(options, warn);
  onDecision?.(`config: ${config.path ?? "none"}`);
  onDecision?.(`project root: ${config.root}`);
  const broken: string[] = [];
  const noteFault: OnLoadFault = (error, name, partly) => {
    if (name) broken.push(name);
    onFault(error, name, partly);
  };
  const { registry, parts } = await loadRegistry({
    config,
    plugins,
    discover: options.config !== false,
    onFault: noteFault,
    warn,
  });
  for (const error of unknownChoices(config, [...registry.definitions.keys(), ...broken])) onFault(error);

  const { default_language: defaultLanguage, store: configured } = config.data.prompt ?? {};
  const { max_tokens: budgets, tokenizer: counted = "o200k" } = config.data.prompt ?? {};
  const asker = `${fileThat(config, (prompt) => prompt.tokenizer)}, prompt.tokenizer`;
  const tokenizer =
    counted === "o200k" ? undefined : attempt(() => partNamed(parts.tokenizers, counted, "tokenizer", asker), onFault);
  const named = (name: string, by = "the option ranker") => partNamed(parts.rankers, name, "ranker", by).part;
  const { ranker: asked } = options;
  const ranked = config.data.prompt?.context?.ranker;
  const namer = `${fileThat(config, (prompt) => prompt.context?.ranker)}, prompt.context.ranker`;
  const ofConfig = ranked && asked === undefined ? attempt(() => named(ranked, namer), onFault) : undefined;
  const chosen = typeof asked === "string" ? named(asked, "--ranker") : ofConfig;
  const at = options.store ?? configured?.url;
  const privacy = privacyOf(config, warn);
  const hasToolkits = parts.toolkits.length > 0 || config.data.prompt?.context?.toolkits;
  const own = hasToolkits && (await import("./config/toolkits.js"));
  const toolkits = (own && attempt(() => own.ownToolkits(config, parts.toolkits), onFault)) || [];
  const settingsMaker = lazily(async () => {
    const { specSettings } = await import("./config/spec-settings.js");
    return specSettings(config, { readers: parts.readers, toolkits }, warn, options.confined);
  });

  const workspace: Workspace = {
    ...queriesOf(() => workspace.specSettings()),
    config,
    registry,
    warn,
    masked: (context, secrets, isExempt) => maskContext(context, withSecretsMode(privacy, secrets), isExempt),
    store: at ? { at, base: options.store ? config.cwd : config.root, prefix: configured?.prefix } : undefined,
    async specSettings() {
      const standing = typeof asked === "function" ? await asked(workspace) : chosen;
      return {
        ...(await settingsMaker())(),
        rankers: { standing, named, seconds: options.timeout },
        ...present({ cache: options.cache, tell: options.onNotice }),
      };
    },

    counter: async () => (tokenizer ? counterOf(tokenizer) : (await import("../tokenizer.js")).countTokens),
    budgetFor: (kind) => (typeof budgets === "object" ? kind && budgets[kind] : budgets),

    async preset(asked, context) {
      if (typeof asked === "object") return resolvePreset(asked, registry);
      const seed = context?.items.find(({ id }) => id === context.seedIds[0]);
      const { name, why } =
        asked === undefined
          ? selectPreset(config, seed, context?.work.kind)
          : { name: asked, why: "asked for by name" };
      onDecision?.(`preset: ${name} (${why})`);
      if (!workspace.store) return registry.get(name);
      const { presetFromStore } = await import("../prompt/store/connect.js");
      return presetFromStore(name, workspace.store, registry, warn);
    },

    async build(context, given, { expectsCuts, isCase } = {}) {
      const promptOptions = {
        ...given,
        maxTokens: given.maxTokens ?? (isCase ? undefined : workspace.budgetFor(context?.work.kind)),
      };
      const preset = await workspace.preset(promptOptions.preset, context);
      const checkSchema = preset.inputSchema && (await import("../core/schema/user-schema.js")).checkSchema;
      const counts = promptOptions.maxTokens !== undefined || (context && WORK[context.work.kind].budget);
      const countTokens = promptOptions.countTokens ?? (counts ? await workspace.counter() : undefined);
      const maxTokens =
        promptOptions.maxTokens ??
        (context && countTokens ? defaultBudget(context, promptOptions.history, countTokens) : undefined);
      const environment = { project: config.data.project ?? undefined, ...promptOptions.environment };
      const all = { ...promptOptions, maxTokens, defaultLanguage, countTokens, environment };
      try {
        const build = buildPrompt(context, preset, all, checkSchema);
        warnOfLookalikes(build, warn);
        if (build.fit)
          warnOfCuts(
            build.entries,
            build.fit,
            maxTokens as number,
            warn,
            expectsCuts ?? promptOptions.maxTokens === undefined,
          );
        else if (context?.statesWork) warnOfSize(build.texts, warn);
        return build;
      } catch (error) {
        throw countTokens ? await withLargestFiles(error, context, countTokens) : error;
      }
    },
  };
  return workspace;
}
