import type { Entry, Hole, Item, Work } from "../../core/contracts/context.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import type { Schema } from "../../core/schema/standard.js";
import type { OrderingRules } from "../../core/select/ordering.js";
import type { EnvironmentVariables } from "../templates/environment.js";

/**
 * A preset: how specs become a prompt. Only `name` is required, and a user or a system template, its own or inherited.
 * Hooks are pure and synchronous, and may run more than once.
 *
 * With `extends`, a field that is absent is inherited, and `null` clears it.
 *
 * @typeParam Inputs - The inputs, as a function template sees them.
 */
export interface PresetPlugin<Inputs = Record<string, unknown>> {
  /**
   * Letters, digits, `_` and `-`. Dots make namespaces, and `default.*` is kept for the built-ins.
   * @example "acme.security"
   */
  name: string;
  /**
   * A semantic version. In a pack it defaults to the pack's. Not inherited.
   * @example "1.2.0"
   */
  version?: string | null;
  /**
   * One line, shown by `iori-prompt presets` and to MCP clients. Not inherited.
   * @example "Review a spec for security gaps"
   */
  description?: string | null;
  /**
   * The preset to inherit from. `params`, `partials`, `inputs`, input properties and the keys of ordering rules are
   * merged, and the rest is replaced.
   * @example "default.review"
   */
  extends?: string | null;
  /**
   * The language to use where the caller names none. It wins over the config's `default_language`.
   * @example "ja"
   */
  language?: string | null;
  /**
   * The standing instructions, which go before the context. Replaces the parent's in all languages.
   * @example { en: "You audit specs.", ja: "あなたは仕様の監査担当です。" }
   */
  systemTemplate?: Localized<Template<Inputs>> | null;
  /**
   * The request, which goes after the context. Replaces the parent's in all languages; `parent` is the parent's text.
   * @example "{{ parent }} Check {{ service }} against the threat model."
   */
  userTemplate?: Localized<Template<Inputs>> | null;
  /**
   * Turns that show the model what is wanted. They go after the system text, and replace the parent's. Each text is a
   * template, and the list or each text may be given by language.
   * @example [{ user: "Is {{ service }} public?", assistant: '{"ok": false}' }]
   */
  examples?: Localized<readonly Example<Inputs>[]> | null;
  /**
   * What `{% include "name" %}` may name. Inherited templates see these too.
   * @example { tone: "Be brief." }
   */
  partials?: Readonly<Record<string, string | null>> | null;
  /**
   * Which sections are printed, in what order, and which a budget keeps.
   * @example { roles: ["req", "if"], prefer: ["*acceptance*"], exclude: ["copyright"] }
   * @example (entries) => entries.filter(({ item }) => item.status !== "deprecated")
   */
  ordering?: OrderingRules | OrderingPolicy | null;
  /**
   * The text around the sections. The default is `markdown`. `cited` adds each passage's file, lines and headings.
   * @example "xml"
   * @example () => ({ spec: (item) => ({ before: `=== ${item.id} ===\n` }) })
   */
  renderer?: "markdown" | "cited" | "compact" | "xml" | MarkdownRenderer | null;
  /**
   * False for a preset that works from its inputs alone. The default is true.
   * @example false
   */
  needsContext?: boolean | null;
  /**
   * The schema of the templates' own variables: JSON Schema, or a Standard Schema such as Zod's.
   * Inputs are checked against it before anything is rendered.
   * @example { type: "object", required: ["service"], properties: { service: { type: "string" } } }
   */
  inputSchema?: Schema | null;
  /**
   * Values for those variables. The caller's win, then these, then the schema's defaults.
   * @example { service: "billing" }
   */
  inputs?: Partial<Inputs> | null;
  /**
   * The schema of the model's reply, of either kind. It travels in the bundle, for `toRequest` and `validateReply`.
   * @example { type: "object", required: ["ok"], properties: { ok: { type: "boolean" } } }
   */
  outputSchema?: Schema | null;
  /**
   * How to call the model. They travel in the bundle, for `toRequest`.
   * @example { temperature: 0, maxOutputTokens: 2000 }
   */
  params?: ModelParams | null;
  /**
   * What `iori-prompt test` runs. Not inherited, hashed or stored.
   * @example [{ name: "names the service", inputs: { service: "billing" }, expect: { contains: "billing" } }]
   */
  cases?: readonly PresetCase[] | null;
}

/** A question and the answer that it should get. */
export interface Example<Inputs = Record<string, unknown>> {
  user: Localized<Template<Inputs>>;
  assistant: Localized<Template<Inputs>>;
}

/** A case of a `cases.yaml`, in camelCase. Its paths start at the folder of the pack, or of the plugin's file. */
export interface PresetCase {
  name: string;
  /** With false, a failure is reported and does not fail the run. */
  blocking?: boolean;
  language?: string;
  inputs?: Readonly<Record<string, unknown>>;
  history?: readonly Turn[];
  seeds?: string | readonly string[];
  /** A folder of specs, to use instead of the project's. */
  root?: string;
  maxTokens?: number;
  extraInstruction?: string;
  now?: string;
  expect: {
    /** Text that the prompt must hold. */
    contains?: string | readonly string[];
    notContains?: string | readonly string[];
    /** A file that holds the whole prompt. */
    golden?: string;
    /** With `--run`: fields that the reply must have. */
    reply?: object;
    replyContains?: string | readonly string[];
  };
}

/** How to call the model. `null` clears an inherited value. */
export interface ModelParams {
  model?: string | null;
  temperature?: number | null;
  seed?: number | null;
  maxOutputTokens?: number | null;
  /** How many replies to ask for. */
  samples?: number | null;
  topP?: number | null;
  /** Texts at which the reply ends. */
  stop?: string | readonly string[] | null;
  reasoningEffort?: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max" | null;
  /**
   * By provider, fields to put into its request as they are.
   * @example { openai: { service_tier: "flex" }, ollama: { num_ctx: 65536 } }
   */
  providerOptions?: Readonly<Record<string, Readonly<Record<string, unknown>> | null>> | null;
}

/** One for all languages, or one for each language tag. */
export type Localized<T> = T | { readonly [language: string]: T };

/** Nunjucks source, or a function of the same variables. */
export type Template<Inputs = Record<string, unknown>> =
  | string
  // A method's type, so that presets with different inputs fit in one list.
  | { render(variables: TemplateVariables & { [Name in keyof Inputs]: Inputs[Name] }): string }["render"];

/** What a template knows of a spec. */
export type SpecSummary = Pick<Item, "id" | "title" | "role" | "kind" | "scope" | "file" | "focus"> & {
  /** Its text has the mask of a secret. */
  readonly masked?: true;
};

/** The variables of every preset's templates. An input of the same name shadows one. */
export interface TemplateVariables extends EnvironmentVariables {
  /** The preset's name. */
  preset: string;
  /** The chosen language. */
  language: string;
  /** The text of the template that this one replaces, or empty. */
  parent: string;
  /** The specs that are the task. */
  seeds: readonly SpecSummary[];
  /** All specs and attachments, before the budget. */
  specs: readonly SpecSummary[];
  /** What the prompt is for: its `kind`, and any `queries`. */
  work: Work;
  /** True where the context shows line numbers, so that the model can be asked to cite them. */
  lines_shown: boolean;
}

/** What a hook knows of the prompt that is being built. */
export interface PresetContext {
  readonly preset: string;
  readonly language: string;
  readonly seedIds: readonly string[];
  readonly inputs: Readonly<Record<string, unknown>>;
  /** Before ordering and budget. */
  readonly items: readonly Item[];
  readonly work: Work;
}

/**
 * Returns the entries in the order in which they are printed, less those it does not want. To set a priority, return
 * `{ ...entry, priority }`. `order(rules)` gives what those rules would, to build on.
 */
export type OrderingPolicy = (
  entries: readonly Entry[],
  context: PresetContext & { order(rules: OrderingRules): Entry[] },
) => readonly Entry[];

/** The text around something, with its newlines. */
export interface Frame {
  before?: string;
  after?: string;
}

/**
 * Supplies the text around things, headings included; what it omits is `markdown`'s. The core writes the bodies and
 * counts the offsets. `gap` marks each hole that a budget leaves in a spec, and may say what was there.
 *
 * @example () => ({ gap: ({ start_line, end_line }) => `(lines ${start_line}-${end_line} left out)\n\n` })
 */
export type MarkdownRenderer = (context: PresetContext) => {
  document?: Frame;
  spec?(item: Item): Frame;
  section?(entry: Entry): Frame;
  gap?: string | ((hole: Hole & { readonly item: Item }) => string);
};
