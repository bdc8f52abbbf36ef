import { toList } from "../base/data.js";
import type { ReadingOrder } from "../select/reading-order.js";
import type { ReferenceForms } from "../specs/references.js";
import type { TaskForms } from "../specs/tasks.js";

/** What we know of the styles in which specs are written. It is all data: no code branches on a style. */
export interface Conventions extends ReadingOrder, TaskForms, ReferenceForms {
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
  readonly referenceKeys: readonly {
    readonly path: readonly string[];
    readonly via: "trace" | "mention";
    readonly onlyPaths?: true;
  }[];
  /** Those of them that often hold a bare number, which no search for a spec's name would find. */
  readonly numberKeys: readonly string[];
  /** The keys of front matter that name what a record replaces, and what replaces it. */
  readonly succession: { readonly replaces: readonly string[]; readonly replacedBy: readonly string[] };
  /** The same in a line of prose. Each ends where the name of the other record starts. */
  readonly successionPhrases: { readonly replaces: RegExp; readonly replacedBy: RegExp };
  /** The status of a spec that no longer holds. */
  readonly retiredStatus: RegExp;
  /** A delta's path, what turns it into its base's, the sections that change that base, and a requirement's name there. */
  readonly delta: { readonly path: RegExp; readonly base: string; readonly sections: RegExp; readonly name: RegExp };
  /** The keys of a rule file's front matter that say when it applies. */
  readonly inclusion: {
    readonly key: string;
    readonly always: string;
    readonly byFile: string;
    readonly globs: string;
  };

  // These are globs on paths, in any letter case. One with no `/` is a name at any depth, and a folder takes in all below it.
  /** Standing rules. */
  readonly rules: readonly string[];
  /** Those of them that hold only for their own folder and what is below it. */
  readonly folderRules: readonly string[];
  readonly archives: readonly string[];
  /** Proposed changes. */
  readonly changes: readonly string[];
  /** Templates, and the files of a framework or a tool. */
  readonly boilerplate: readonly string[];
  /** Files that repeat, prepare or report on the specs. */
  readonly secondary: readonly string[];
  /** Files of a diff that nobody wrote. */
  readonly lockFiles: readonly string[];

  /** The `rule_id` of headings, at any level, that a ranking weighs down: records of progress, and summaries. */
  readonly minorHeadings: RegExp;
  readonly secondaryHeadings: RegExp;
  /** Boxes under these are criteria, and no tasks. */
  readonly criteriaHeadings: RegExp;
  /** Boxes under these, or in a file of such a name, are tasks. */
  readonly taskHeadings: RegExp;
  readonly normativeWords: RegExp;
  /** IDs that are of requirements wherever they head a section. In a file of requirements, any ID is. */
  readonly requirementLabel: RegExp;
  /** A heading that names a requirement. Its group is the name. */
  readonly requirementName: RegExp;
}

const words = (list: string) => list.split(/\s+/);

/** `1.2`, `1.2, 3.1-3.3`, `2 and 3`. */
const LIST = String.raw`(\d+(?:\.\d+)*(?:\s*(?:[,、・&/~〜–-]|and\b|to\b|through\b)\s*(?:(?:Requirement|要件|AC)\s?|#)?\d+(?:\.\d+)*)*)(?![a-z\d])`;
const COLON = String.raw`[*_]{0,2}\s?:?[*_]{0,2}\s?#?`;
const citing = (word: string) => new RegExp(`(?<![a-z-])(?:${word})${COLON}${LIST}`, "gi");

export const CONVENTIONS: Conventions = {
  parts: ["spec", "requirements", "bugfix", "proposal", "plan", "design", "tasks"],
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
    req: "req reqs requirement requirements fr nfr prd bugfix proposal story stories 要件 要件定義 要求",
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
    { path: ["context"], via: "trace", onlyPaths: true },
    { path: ["companions"], via: "trace", onlyPaths: true },
    { path: ["doc", "see_also"], via: "mention" },
  ],
  numberKeys: ["requires", "supersedes"],
  succession: { replaces: ["supersedes", "replaces"], replacedBy: words("superseded_by superseded-by replaced_by") },
  successionPhrases: {
    replaces: /\bsupersedes\b[\s:*]*/i,
    replacedBy: /\b(?:superseded|replaced) by\b[\s:*]*|(?:後継|置き?換え先)[\s:：*]+/i,
  },
  retiredStatus: /^\W*(?:superseded|deprecated|rejected|obsolete|withdrawn|archived|replaced)|廃止|却下|置き?換え?済/i,
  delta: {
    path: /^(.*\/)?changes\/(?:archive\/)?[^/]+\/(specs\/.+)$/,
    base: "$1$2",
    sections: /^(?:modified|removed|renamed)_requirements$/,
    name: /### (Requirement:[^`]+)/,
  },
  inclusion: { key: "inclusion", always: "always", byFile: "fileMatch", globs: "fileMatchPattern" },

  rules:
    words(`.kiro/steering steering .specify/memory/constitution.md constitution.md agents.md claude.md project-context.md
    coding-standards.md openspec/config.{yaml,yml} openspec/project.md`),
  folderRules: ["agents.md", "claude.md"],
  archives: words("archive archives archived _archive .archive deprecated obsolete superseded アーカイブ"),
  changes: ["**/changes/*"],
  boilerplate:
    words(`.specify/templates .kiro/settings templates *-template.md *_template.md template.md .bmad* _bmad bmad
    bmad-core web-bundles .claude .cursor .codex .gemini .agents .windsurf .github .vscode changelog.md license.md licence.md
    code_of_conduct.md spec.json .openspec.yaml package.json tsconfig*.json *lock.json *lock.yaml`),
  secondary: words(
    `plan.md proposal.md quickstart.md research.md readme.md checklists *notes* *brief* *report* *-plan.md`,
  ),
  lockFiles:
    words(`*.lock *.lockb *.lockfile package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum
    package.resolved .terraform.lock.hcl`),

  minorHeadings:
    /^(?:status|ステータス|table_of_contents|contents|目次|change_?log|変更履歴|改訂履歴|更新履歴|dev_agent_record|qa_results|file_list|references|see_also|next_steps|.*traceability|.*checklist)$/,
  secondaryHeadings:
    /^(?:preamble|overview|introduction|llm_brief|概要|はじめに|motivation|rationale|background|背景)$/,
  criteriaHeadings: /acceptance|criteria|definition_of_done|受け?入れ?|完了条件$/,
  taskHeadings: /^(?:.*tasks|todo|implementation_plan|.*タスク(?:一覧)?|実装計画)$/,
  normativeWords: /\b(?:must|shall)\b|なければならない|てはならない|すること|しないこと|必須|禁止/i,
  requirementLabel: /^(?:N?FR|REQ|SC|SRS)[A-Z_-]*\d/,
  requirementName: /^(?:Requirement|要件):\s*(\S.*)/i,

  taskLabel: /^(?:T-?\d|(?:sub)?task|タスク)/i,
  doneMark: /[✅✔✓☑]|~~.+~~|[[(|（【]\s*(?:x|done|completed?|完了|済)\s*[\])|）】]/iu,
  aboutTasks: /notes?$|dependenc|parallel|traceab|coverage|checklist|summary|progress|依存|備考|メモ|進捗/,

  ids: [],
  numbered: [
    {
      cites: citing("Requirements?|Reqs?\\.?|要件"),
      label: /^(?:requirement|req\.?|要件)/i,
      home: /^(?:requirements|bugfix|要件)/i,
      requirement: "R",
      byCriteria: true,
    },
    {
      cites: /(?<![A-Za-z-])(?:US-?|User Story )(\d+(?:\s?[/-]\s?A[CS]-?\d+)?)/gi,
      label: /^(?:user story|US|ユーザーストーリー)/i,
      requirement: "US",
    },
    {
      cites: citing("ACs?"),
      label: /^AC/,
      home: /acceptance criteria|受け?入れ?(?:基準|条件)/i,
      isLocal: true,
      requirement: "AC",
    },
    { cites: citing("Story"), label: /^story/i },
    { cites: citing("Propert(?:y|ies)|プロパティ"), label: /^(?:property|プロパティ)/i },
    { cites: citing("Depends|依存"), label: /^task/i, home: /^tasks$/i, isLocal: true },
    {
      cites: /\b(?:Constitution(?: Principles?)?|Principles?) §?((?:[IVX]+|\d+)(?:(?:, | and | & )[IVX]+)*)\b/g,
      label: /^(?:principle|article)/i,
      home: /^constitution$/i,
    },
  ],
  named: [/_Boundary:\s*(\S.{0,1000}?)_(?!\w)/g, /\b(Requirement:\s*\p{L}[^\n`"'()\]]*)/gu],
  sectionWord: /\b[Ss]ection|§|セクション/,
};

/** Ours with a team's own. Its `boilerplate` may name sections as well as files. */
export function conventionsWith(
  own: Partial<Record<"parts" | "rules" | "archives" | "boilerplate", string | readonly string[]>> | undefined,
  ids: readonly RegExp[],
): Conventions {
  if (!own) return CONVENTIONS;
  const { parts, rules, archives, boilerplate, boilerplateSections } = CONVENTIONS;
  return {
    ...CONVENTIONS,
    ids,
    parts: [...parts, ...toList(own.parts)],
    rules: [...rules, ...toList(own.rules)],
    archives: [...archives, ...toList(own.archives)],
    boilerplate: [...boilerplate, ...toList(own.boilerplate)],
    boilerplateSections: [...boilerplateSections, ...toList(own.boilerplate)],
  };
}
