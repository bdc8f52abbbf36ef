import { wordList } from "../../core/base/text.js";
import type { ReadingOrder } from "../../core/select/reading-order.js";
import { BOILERPLATE_SECTIONS, READING_ORDER } from "../../core/select/reading-order.js";
import type { ReferenceForms } from "../documents/references.js";
import { HELD_WORDS } from "../documents/statuses.js";
import type { TaskForms } from "../documents/tasks.js";

/** What holds for specs in any layout. It is all data, and what holds for only one is in a toolkit. */
export interface CommonWords extends ReadingOrder, TaskForms, ReferenceForms {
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
    /** The files in which it counts. The default is all. */
    isIn?(file: string): boolean;
  }[];
  /** Those of them that often hold a bare number, which no search for a spec's name would find. */
  readonly numberKeys: readonly string[];
  /** The keys of front matter that name what a record replaces, and what replaces it. */
  readonly succession: { readonly replaces: readonly string[]; readonly replacedBy: readonly string[] };
  /** The same in a line of prose. Each ends where the name of the other record starts. */
  readonly successionPhrases: { readonly replaces: RegExp; readonly replacedBy: RegExp };
  /** The status of a spec that no longer holds. */
  readonly retiredStatus: RegExp;
  /** The keys of front matter that hold a spec's other names. */
  readonly aliasKeys: readonly string[];
  /** The `rule_id` of headings, at any level, that a ranking weighs down: records of progress, and summaries. */
  readonly minorHeadings: RegExp;
  readonly secondaryHeadings: RegExp;
  /** The headings of a list's stock advice on the order of its tasks. */
  readonly adviceOnOrder: RegExp;
  /** Boxes under these are criteria, and no tasks. */
  readonly criteriaHeadings: RegExp;
  /** Boxes under these, or in a file of such a name, are tasks. */
  readonly taskHeadings: RegExp;
  /** A box that starts so is a task wherever it is. */
  readonly taskOpening: RegExp;
  /** What puts a task off: in its first line, and in any line of its own. Each one's group is the word. */
  readonly heldMarks: { readonly first: RegExp; readonly own: RegExp };
  /** Each finds the labels of the tasks that one waits for, as its group. */
  readonly dependencies: readonly RegExp[];
  readonly normativeWords: RegExp;
  /** IDs that are of requirements wherever they head a section. In a file of requirements, any ID is. */
  readonly requirementLabel: RegExp;
  /** A heading that names a requirement. Its group is the name. */
  readonly requirementName: RegExp;
}

/** `1.2`, `1.2, 3.1-3.3`, `2 and 3`. */
const LIST = String.raw`(\d+(?:\.\d+)*(?:\s*(?:[,、・&/~〜–-]|and\b|to\b|through\b)\s*(?:(?:Requirement|要件|AC)\s?|#)?\d+(?:\.\d+)*)*)(?![a-z\d])`;
const COLON = String.raw`[*_]{0,2}\s?:?[*_]{0,2}\s?#?`;
const citing = (word: string) => new RegExp(`(?<![a-z-])(?:${word})(?!_\\d)${COLON}${LIST}`, "gi");

const LABELS = String.raw`((?:(?:tasks? ?|タスク ?)?#?[a-z]{0,8}-?\d+(?:\.\d+)*(?:\s*(?:[,、・&~〜–-]|and\b|to\b|through\b)*\s*)){1,40})`;

/** The files that mean the same in any layout. */
export const COMMON_FILES = {
  rules: [{ files: ["constitution.md", "coding-standards.md"] }],
  archives: wordList("archive archives archived _archive .archive deprecated obsolete superseded アーカイブ"),
  directions: wordList(".*/{command,commands,prompts,skills,workflows,agents,chatmodes} skill.md *.prompt.md"),
  boilerplate:
    wordList(`templates *-template.md *_template.md template.md .github .vscode changelog.md license.md licence.md code_of_conduct.md
    package.json tsconfig*.json *lock.json *lock.yaml npm-shrinkwrap.json iori-prompt.audit.json`),
  secondary: wordList(
    "plan.md proposal.md quickstart.md research.md readme.md checklists notes reports *{notes,brief,report}*.md *-plan.md",
  ),
  reports: wordList("qa verifications verification.md final-verification.md {qa,verification,test}-report*.md"),
  // A template that nobody has filled in.
  stock: [{ file: String.raw`^#+ \[[A-Z]+(?:_[A-Z\d]+)+\]\s*$`, paragraph: String.raw`\[[A-Z]+(?:_[A-Z\d]+)+\]` }],
};

export const COMMON_WORDS: CommonWords = {
  ...READING_ORDER,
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
  boilerplateSections: BOILERPLATE_SECTIONS,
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
  succession: { replaces: ["supersedes", "replaces"], replacedBy: wordList("superseded_by superseded-by replaced_by") },
  successionPhrases: {
    replaces: /\bsupersedes\b[\s:*]*/i,
    replacedBy: /\b(?:superseded|replaced) by\b[\s:*]*|(?:後継|置き?換え先)[\s:：*]+/i,
  },
  retiredStatus: /^\W*(?:superseded|deprecated|rejected|obsolete|withdrawn|archived|replaced)|廃止|却下|置き?換え?済/i,
  aliasKeys: ["aliases", "alias"],
  minorHeadings:
    /^(?:status|ステータス|table_of_contents|contents|目次|change_?log|変更履歴|改訂履歴|更新履歴|dev_agent_record|qa_results|.*review_(?:ai|notes)|file_list|references|see_also|next_steps|recent_changes|active_technologies|.*traceability|.*checklist)$/,
  secondaryHeadings:
    /^(?:preamble|overview|introduction|llm_brief|概要|はじめに|motivation|rationale|background|背景)$/,
  adviceOnOrder:
    /^(?:parallel|dependencies|implementation strategy|incremental delivery|format:|path conventions|並列|依存関係|実装戦略)/i,
  criteriaHeadings: /acceptance|criteria|definition_of_done|_checks?$|gates?$|受け?入れ?|完了条件$/,
  taskHeadings: /^(?:.*tasks(?:_(?:and_)?acceptance)?|todo|implementation_plan|.*タスク(?:一覧)?|実装計画)$/,
  taskOpening: /^(?:task|タスク) ?:/i,
  heldMarks: {
    first: new RegExp(
      String.raw`(?:[[(【]\W{0,4}|\s[-–—→]+\s\W{0,4}|^[^a-z]*(?:T\d+[^a-z]*)?)(${HELD_WORDS})[*_]*(?:\s*[\])】:]|\s*$|\s[-–—]\s|(?<=(?:[[(]|[-–—] \*\*)\W{0,4}\w+[*_]*)(?:,|\s(?:to|until|for)\b))`,
      "i",
    ),
    own: /^[\s>*+-]*[_*]{0,2}(?:status[*_]{0,2}:[*_\s]*(?=\w+\W*$)|(?=\w+[*_]{0,2}:))(blocked|deferred|skipped)\b(?![*_:\s]*(?:none|no|n\/a|-)[\W_]*$)/im,
  },
  dependencies: [
    new RegExp(String.raw`(?:depends?(?: on)?|dependencies|blocked by|依存)[\s:*_]*${LABELS}`, "gi"),
    new RegExp(String.raw`(?<![\w.])${LABELS}(?:に依存|の完了後)`, "gi"),
  ],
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
  ],
  named: [/\b(Requirement:\s*\p{L}[^\n`"'()\]]*)/gu],
  sectionWord: /\b[Ss]ection|§|セクション/,
};
