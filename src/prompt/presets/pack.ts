import type { Ranker, Reader, Tokenizer } from "../../core/contracts/plugins.js";
import type { Toolkit } from "../../core/contracts/toolkit.js";
import type { PresetDefinition } from "./registry.js";

/** All that one plugin gives. It is a plain object, so a pack may write `satisfies Pack` and import nothing at run time. */
export interface Pack {
  /** Tells it from a preset. `definePack` sets it. */
  readonly kind: "pack";
  /**
   * Presets. They are all that is taken from a pack which is only discovered, and not listed in `prompt.plugins`.
   * @example [{ name: "acme.security", extends: "default.review" }]
   */
  readonly presets?: readonly PresetDefinition[];
  /**
   * Readers of other formats than Markdown.
   * @example [{ name: "notes", files: "*.txt", read: () => ({ headings: [] }) }]
   */
  readonly readers?: readonly Reader[];
  /**
   * Ways of keeping specs.
   * @example [{ name: "acme", features: "docs/features/*", tasks: { files: "plan.md" } }]
   */
  readonly toolkits?: readonly Toolkit[];
  /**
   * Rankers, of which `prompt.context.ranker` or `--ranker` picks one.
   * @example [{ name: "glossary", terms: async () => ["rollback"] }]
   */
  readonly rankers?: readonly Ranker[];
  /**
   * Token counters, of which `prompt.tokenizer` picks one.
   * @example [{ name: "thirds", count: (text) => Math.ceil(text.length / 3) }]
   */
  readonly tokenizers?: readonly Tokenizer[];
}

/**
 * Makes a pack, for a module's default export. The module may also export a function from its options to one.
 *
 * @example
 * ```ts
 * export default definePack({ presets: [security], readers: [gherkin] });
 * ```
 */
export function definePack(parts: Omit<Pack, "kind">): Pack {
  return { ...parts, kind: "pack" };
}
