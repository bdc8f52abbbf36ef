import { present, sumOf } from "../../../core/base/data.js";
import { IoriPromptError } from "../../../core/base/error.js";
import { listOf } from "../../../core/base/near-match.js";
import { clipped } from "../../../core/base/text.js";
import type { Entry, Item } from "../../../core/contracts/context.js";
import { withDefaults } from "../../../core/contracts/with-defaults.js";
import type { ContextBundle, ContextItem } from "../../../core/generated/context-bundle.js";
import { isTexts } from "../../../core/schema/options.js";
import { fitWithCode } from "../../../core/select/code-room.js";
import { warnOfCuts } from "../../../core/select/cuts.js";
import { fitBudget, type Meter } from "../../../core/select/fit-budget.js";
import { holesAmong, piecesOf } from "../../../core/select/holes.js";
import { applyRules } from "../../../core/select/ordering.js";
import { isSeed } from "../../../core/select/via.js";
import { worthRoom } from "../../../core/select/work.js";
import { taskNamer } from "../../documents/find-task.js";
import { firstLineOf } from "../../documents/places.js";
import { type SecretsMode, withSecretsMode } from "../../privacy/policy.js";
import { withSecretsReported } from "../../privacy/shown-text.js";
import { readQueries, readTerms } from "../../ranking/brief.js";
import { type RankOptions, withRanker } from "../../ranking/with-ranker.js";
import type { SpecSettings } from "../../tree/settings.js";
import { type DiffOptions, readDiff } from "../../work/read-diff.js";
import { type Attachment, diffItem, readAttachments } from "./attachments.js";
import { type Gathering, gather } from "./gather.js";

/** The options of `project.context`. */
export interface ContextOptions extends DiffOptions, RankOptions {
  /** A task in your own words, for work that no list has. */
  task?: string;
  /** A question, or several. Beside a task or a diff, it steers the ranking. */
  query?: string | readonly string[];
  /** Takes the first open task of the seeds, or of the one feature that has any. `onWarning` hears which. */
  next?: boolean;
  /** For a diff that ticks no task, guesses none. */
  noGuess?: boolean;
  /** Brings the passages of source files that a task, a question or a diff needs. */
  withCode?: boolean;
  /** Says only where those passages are, for a model that can open files. */
  codeMap?: boolean;
  /** How many hops of strong links to follow. The default is 1, and 0 brings no neighbours. */
  depth?: number;
  /** Only neighbours of these roles. */
  roles?: readonly string[];
  /** Bounds the sum of `approx_tokens`. For an exact budget, give `maxTokens` to `prompt`. */
  maxTokens?: number;
  /** `schema` keeps only the sections that the section schema marks for prompts. The default is `all`. */
  sections?: "all" | "schema";
  /** Paths or globs of Markdown files to add, beside the config's. */
  always?: readonly string[];
  /** Code or diffs to add. They are never cut. */
  attach?: readonly Attachment[];
  /** What to do with keys and passwords, instead of `prompt.context.secrets`. The default is `redact`. */
  secrets?: SecretsMode;
}

const SAID = {
  ticked: "the diff ticks",
  guessed: "as a guess, the diff does",
  given: "the diff is reviewed as doing",
};

function withinBudget(bundle: ContextBundle, maxTokens: number, { warn, conventions }: SpecSettings): ContextItem[] {
  const { items, work } = withDefaults(bundle);
  const entriesOf = (some: readonly Item[]) =>
    worthRoom(applyRules(some, {}, { reading: conventions, work }), work, true);
  const cost = ({ section }: Entry) => section.approx_tokens;
  const meter: Meter = { cost, measure: (kept) => sumOf(kept, cost) };
  const { entries, fit } = fitWithCode(items, maxTokens, entriesOf, (some) => fitBudget(some, maxTokens, meter, work));
  warnOfCuts(entries, fit, maxTokens, warn);
  const kept = new Set<unknown>([...fit.kept].map(({ section }) => section));
  return bundle.items
    .map((given, place) => {
      const item = items[place] as Item;
      const holes = holesAmong(piecesOf(item), (piece) => kept.has(piece)).map(
        ({ hole }) => hole,
      ) as ContextItem["holes"] & {};
      const sections = given.sections.filter((_, index) => kept.has(item.sections[index]));
      return { ...given, sections, ...(holes.length > 0 && { holes }) };
    })
    .filter((item) => item.sections.length > 0 || isSeed(item));
}

export async function buildContext(
  seeds: readonly string[],
  options: ContextOptions,
  configured: SpecSettings,
  review?: Gathering["review"],
): Promise<Required<ContextBundle>> {
  const settings = withSecretsMode(configured, options.secrets);
  const {
    depth = 1,
    roles,
    maxTokens,
    sections = "all",
    always = [],
    attach = [],
    next = false,
    withCode = false,
    codeMap = false,
    noGuess = false,
  } = options;

  const queries = readQueries(options.query, settings);
  const [task] = readQueries(options.task, settings);
  if (task && next) throw new IoriPromptError("USAGE", "give a task in your own words or the next one, not both");
  const terms = readTerms(options.terms, settings);
  const diff = review?.diff ?? readDiff(options, settings);
  if (!isTexts(seeds) || (seeds.length === 0 && queries.length === 0 && !diff && !next && !task)) {
    throw new IoriPromptError(
      "USAGE",
      "the seeds must be a list of IDs or paths, which may be empty only beside task, query, diff, base or next",
    );
  }

  const packedOnly = sections === "schema";
  const asked = {
    depth,
    roles,
    always,
    packedOnly,
    queries,
    task,
    terms,
    diff,
    next,
    withCode,
    codeMap,
    noGuess,
    review,
  };
  const { brief, items: specs } = await withRanker(options, settings, (consultant) =>
    withSecretsReported(settings, (masking) => gather(seeds, { ...asked, consultant }, masking)),
  );
  for (const { spec, place } of next ? brief.tasks : []) {
    settings.tell(
      `the next task is ${spec.file}#${taskNamer(spec, settings.conventions)(place)}: ${clipped(firstLineOf(spec, place), 100)}`,
    );
  }
  const { kind, tasks, ranker } = brief.work;
  if (tasks?.[0] && !review?.tasks)
    settings.tell(
      `${SAID[tasks[0].by]} ${listOf(
        tasks.map(({ seed }) => seed),
        8,
      )}`,
    );
  const own = task
    ? [
        {
          id: "task",
          file: "",
          kind: "",
          scope: "",
          role: "task",
          distance: 0,
          title: "",
          via: "seed",
          focus: task,
          sections: [],
        },
      ]
    : [];
  const all = [
    ...own,
    ...specs,
    ...(await readAttachments(attach, settings)),
    ...(diff ? [diffItem(diff, settings)] : []),
  ];
  const work = {
    kind,
    ...(queries.length > 0 && { queries }),
    ...present({
      task,
      tasks: tasks && [...tasks],
      terms: brief.work.terms && terms,
      ranker: ranker && { ...ranker, terms: [...ranker.terms] },
    }),
  };
  const items = maxTokens === undefined ? all : withinBudget({ items: all, work }, maxTokens, settings);
  return {
    seed_ids: [...own, ...specs].filter(isSeed).map(({ id }) => id),
    work,
    strategy: sections === "schema" ? "schema" : "default",
    depth,
    roles: roles ? [...roles] : null,
    max_tokens: maxTokens ?? null,
    approx_tokens_total: items
      .flatMap((item) => item.sections)
      .reduce((sum, section) => sum + (section.approx_tokens ?? 0), 0),
    items,
  };
}
