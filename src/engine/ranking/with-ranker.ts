// Which ranker a request has, if any.
import { isMap } from "../../core/base/data.js";
import { isRanker, type Ranker } from "../../core/contracts/plugins.js";
import { expectOption } from "../../core/schema/options.js";
import type { TextFile } from "../privacy/text-file.js";
import type { SpecSettings } from "../tree/settings.js";
import type { Snapshot } from "../tree/snapshot.js";
import type { Brief } from "./brief.js";
import type { Scores } from "./scores.js";

/** How long a ranker has for each answer, unless the user says otherwise. */
const SECONDS = 60;

/** What helps a search beyond the work's own words. */
export interface RankOptions {
  /** Words that the specs would likely use. They steer the search, and the prompt does not show them. */
  terms?: string | readonly string[];
  /** A ranker, or the name of a pack's, instead of `prompt.context.ranker`. With `false` there is none. */
  ranker?: Ranker | string | false;
  /** How many seconds the ranker has for each answer. The default is 60. */
  timeout?: number;
}

/** A ranker at work on one request. */
export interface Consultant {
  readonly name: string;
  /** It scores every passage, so no file may be skipped for its words. */
  readonly seesAll: boolean;
  terms(snapshot: Snapshot, brief: Brief): Promise<string[]>;
  rescore<File extends TextFile>(scores: Scores<File>, brief: Brief): Promise<Scores<File>>;
}

export async function withRanker<Result>(
  { ranker: asked, timeout }: RankOptions,
  settings: SpecSettings,
  work: (consultant?: Consultant) => Promise<Result>,
): Promise<Result> {
  const isWhole = isMap(asked) && typeof asked.name === "string" && isRanker(asked);
  const shape = "a name, false, or { name, terms?(), score?(), limit? } with one of the two functions";
  expectOption("ranker", asked, isWhole || asked === false || typeof asked === "string", shape);
  expectOption("timeout", timeout, typeof timeout === "number" && timeout > 0, "a number of seconds over 0");
  const { standing, named, seconds = SECONDS } = settings.rankers ?? {};
  const ranker = typeof asked === "string" ? named?.(asked) : (asked ?? standing);
  return ranker ? (await import("./consult.js")).consulting(ranker, timeout ?? seconds, settings, work) : work();
}

/** The brief with the ranker, and with the words that it adds. */
export async function helpedBy(consultant: Consultant | undefined, snapshot: Snapshot, brief: Brief): Promise<Brief> {
  if (!consultant || brief.work.kind === "spec") return brief;
  const ranker = { name: consultant.name, terms: await consultant.terms(snapshot, brief) };
  return { ...brief, consultant, work: { ...brief.work, ranker } };
}
