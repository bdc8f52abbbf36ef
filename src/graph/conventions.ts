import type { ReadingOrder } from "../select/reading-order.js";

/** What we know of the styles in which specs are written. It is all data: no code branches on a style. */
export interface Conventions extends ReadingOrder {
  /** The words that give a spec each role, in its ID's prefix, its kind, its stem or its folders. */
  readonly roles: Readonly<Record<string, string>>;
  /** Stems that give a role only as a file's whole name: `SPEC-001` and `specs/` may hold anything. */
  readonly roleStems: Readonly<Record<string, string>>;
  /** Globs on `rule_id`, for sections that are about the document and not about its subject. */
  readonly boilerplateSections: readonly string[];
  /** The `rule_id` of the section whose first line is a spec's status. */
  readonly statusSection: RegExp;
  /** The stems of files that link to everything, and so say nothing of any one spec. */
  readonly tablesOfContents: RegExp;
  /** The stems of files to which no link is followed. */
  readonly notFollowed: RegExp;
  /** The keys of front matter that refer to specs, as paths. `*` is each key of a map, or a value that is no map. */
  readonly referenceKeys: readonly { readonly path: readonly string[]; readonly via: "trace" | "mention" }[];
  /** Those of them that often hold a bare number, which no search for a spec's name would find. */
  readonly numberKeys: readonly string[];
}

export const CONVENTIONS: Conventions = {
  parts: ["spec", "requirements", "proposal", "plan", "design", "tasks"],
  leads: [
    /^llm_brief$/,
    /summary$/,
    /^abstract$/,
    /^overview$/,
    /^purpose$/,
    /^why$/,
    /^decision$/,
    /^decision_outcome$/,
    /^introduction$/,
  ],
  roles: {
    req: "req reqs requirement requirements fr nfr prd proposal story stories 要件 要件定義 要求",
    if: "if interface interfaces api apis contract contracts インターフェース",
    data: "data data_contracts data_model schema schemas データ",
    test: "test tests testing qa テスト",
    task: "task tasks dev_tasks タスク",
    arch: "arch architecture design plan adr adrs decision decisions 設計 設計書",
    steer: "steer steering constitution 方針",
  },
  roleStems: { spec: "req" },
  boilerplateSections: [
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
  ],
  statusSection: /^(status|ステータス|状態)$/,
  tablesOfContents: /^(readme|index|summary|changelog)$/i,
  notFollowed: /^(licen[cs]e|changelog|contributing)$/i,
  referenceKeys: [
    { path: ["trace", "*"], via: "trace" },
    { path: ["doc", "read_next"], via: "trace" },
    { path: ["requires"], via: "trace" },
    { path: ["supersedes"], via: "trace" },
    { path: ["doc", "see_also"], via: "mention" },
  ],
  numberKeys: ["requires", "supersedes"],
};
