import { toList } from "../../core/base/data.js";
import { wordList } from "../../core/base/text.js";
import type { ReadingOrder } from "../../core/select/reading-order.js";
import { BOILERPLATE_SECTIONS, READING_ORDER } from "../../core/select/reading-order.js";
import type { ReferenceForms } from "../documents/references.js";
import type { TaskForms } from "../documents/tasks.js";

export interface Inclusion {
  readonly files: readonly string[];
  /** The key that says when, with the value for always and, if there is one, the value that the globs need. */
  readonly mode?: { readonly key: string; readonly always: string; readonly byFile?: string };
  /** The key of the globs of the files that it is for. */
  readonly globs: string;
  /** Whether it applies where it says neither. */
  readonly byDefault: boolean;
}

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
  /** How a rule file's front matter says when it applies. The first whose `files` match it decides. */
  readonly inclusion: readonly Inclusion[];
  /** What a toolkit writes into a rule file: each paragraph that has `own`, in a file that has `file`. And a marked block. */
  readonly stockText: {
    readonly forms: readonly { readonly file: RegExp; readonly own: RegExp }[];
    readonly block: RegExp;
  };
  /** The keys of front matter that hold a spec's other names. */
  readonly aliasKeys: readonly string[];
  /** The file in which a toolkit names the feature that is being worked on, and its key there. */
  readonly activeFeature: { readonly file: string; readonly key: string };

  // These are globs on paths, in any letter case. One with no `/` is a name at any depth, and a folder takes in all below it.
  /** Standing rules. */
  readonly rules: readonly string[];
  /** Those of them that are named by their place, and so are rules even in a tool's folder. */
  readonly placedRules: readonly string[];
  /** A rule file that stands in for another of its folder. */
  readonly overrides: Readonly<Record<string, string>>;
  /** Those of them that hold only for their own folder and what is below it. */
  readonly folderRules: readonly string[];
  readonly archives: readonly string[];
  /** Proposed changes. */
  readonly changes: readonly string[];
  /** Templates, and the files of a framework or a tool. */
  readonly boilerplate: readonly string[];
  /** The part of that which a toolkit writes for an agent to run. No search brings it to a task or a diff. */
  readonly toolkit: readonly string[];
  /** Files that repeat, prepare or report on the specs. */
  readonly secondary: readonly string[];

  /** The `rule_id` of headings, at any level, that a ranking weighs down: records of progress, and summaries. */
  readonly minorHeadings: RegExp;
  readonly secondaryHeadings: RegExp;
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
const citing = (word: string) => new RegExp(`(?<![a-z-])(?:${word})${COLON}${LIST}`, "gi");

const HELD =
  "deferred|postponed|skipped|blocked|on hold|cancell?ed|dropped|obsolete|won'?t do|not needed|保留|延期|スキップ|中止|見送り";
const LABELS = String.raw`((?:(?:tasks? ?|タスク ?)?#?[a-z]{0,8}-?\d+(?:\.\d+)*(?:\s*(?:[,、・&~〜–-]|and\b|to\b|through\b)*\s*)){1,40})`;

const PLACED_RULES =
  wordList(`.claude/claude.md .claude/rules .github/copilot-instructions.md .github/instructions .cursor/rules
  .gemini/gemini.md`);
const TOOLKIT =
  wordList(`.*/{command,commands,prompts,skills,workflows,agents,chatmodes} skill.md *.prompt.md opsx opsx-*.md .*/openspec .specify/templates
  .specify/{scripts,extensions,integrations,presets} .kiro/settings .bmad* _bmad bmad-core web-bundles openspec/agents.md`);

export const CONVENTIONS: Conventions = {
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
  delta: {
    path: /^(.*\/)?changes\/(?:archive\/)?[^/]+\/(specs\/.+)$/,
    base: "$1$2",
    sections: /^(?:modified|removed|renamed)_requirements$/,
    name: /### (Requirement:[^`]+)/,
  },
  inclusion: [
    { files: [".claude/rules"], globs: "paths", byDefault: true },
    { files: [".github/instructions"], globs: "applyTo", byDefault: false },
    { files: ["*.mdc"], mode: { key: "alwaysApply", always: "true" }, globs: "globs", byDefault: false },
    {
      files: ["*"],
      mode: { key: "inclusion", always: "always", byFile: "fileMatch" },
      globs: "fileMatchPattern",
      byDefault: true,
    },
  ],
  stockText: {
    forms: [
      // A template that nobody has filled in.
      { file: /^#+ \[[A-Z]+(?:_[A-Z\d]+)+\]\s*$/m, own: /\[[A-Z]+(?:_[A-Z\d]+)+\]/ },
      {
        file: /^# (?:Agentic SDLC|AI-DLC) and Spec-Driven Development/m,
        own: /kiro|spec\.json|spec-driven|\.\w+\/skills|^## Development Rules/im,
      },
    ],
    block: /<!-- (OPENSPEC|SPECKIT)[: ]START -->.*?<!-- \1[: ]END -->/gs,
  },
  aliasKeys: ["aliases", "alias"],
  activeFeature: { file: ".specify/feature.json", key: "feature_directory" },

  rules: [
    ...PLACED_RULES,
    ...wordList(`.kiro/steering steering .specify/memory/constitution.md constitution.md agents.md agents.override.md claude.md
    gemini.md project-context.md coding-standards.md openspec/config.{yaml,yml} openspec/project.md
    conductor/{workflow,tech-stack}.md conductor/code_styleguides`),
  ],
  placedRules: PLACED_RULES,
  overrides: { "agents.md": "agents.override.md" },
  folderRules: wordList("agents.md agents.override.md claude.md gemini.md"),
  archives: wordList("archive archives archived _archive .archive deprecated obsolete superseded アーカイブ"),
  changes: ["**/changes/*"],
  boilerplate: [
    ...TOOLKIT,
    ...wordList(`templates *-template.md *_template.md template.md bmad .claude .cursor .codex .gemini .agents .windsurf .opencode
    .github .vscode changelog.md license.md licence.md code_of_conduct.md spec.json .openspec.yaml package.json tsconfig*.json
    *lock.json *lock.yaml npm-shrinkwrap.json iori-prompt.audit.json`),
  ],
  toolkit: TOOLKIT,
  secondary: wordList(
    `plan.md proposal.md quickstart.md research.md readme.md checklists *notes* *brief* *report* *-plan.md`,
  ),

  minorHeadings:
    /^(?:status|ステータス|table_of_contents|contents|目次|change_?log|変更履歴|改訂履歴|更新履歴|dev_agent_record|qa_results|file_list|references|see_also|next_steps|.*traceability|.*checklist)$/,
  secondaryHeadings:
    /^(?:preamble|overview|introduction|llm_brief|概要|はじめに|motivation|rationale|background|背景)$/,
  criteriaHeadings: /acceptance|criteria|definition_of_done|受け?入れ?|完了条件$/,
  taskHeadings: /^(?:.*tasks(?:_(?:and_)?acceptance)?|todo|implementation_plan|.*タスク(?:一覧)?|実装計画)$/,
  taskOpening: /^(?:task|タスク) ?:/i,
  heldMarks: {
    first: new RegExp(
      String.raw`(?:[[(【]\W{0,4}|\s[-–—→]+\s\W{0,4}|^[^a-z]*(?:T\d+[^a-z]*)?)(${HELD})[*_]*(?:\s*[\])】:]|\s*$|\s[-–—]\s|(?<=[[(]\W{0,4}\w+)(?:,|\s(?:to|until|for)\b))`,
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
  const { parts, rules, placedRules, archives, boilerplate, boilerplateSections } = CONVENTIONS;
  return {
    ...CONVENTIONS,
    ids,
    parts: [...parts, ...toList(own.parts)],
    rules: [...rules, ...toList(own.rules)],
    placedRules: [...placedRules, ...toList(own.rules)],
    archives: [...archives, ...toList(own.archives)],
    boilerplate: [...boilerplate, ...toList(own.boilerplate)],
    boilerplateSections: [...boilerplateSections, ...toList(own.boilerplate)],
  };
}
