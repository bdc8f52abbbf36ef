import { hasLine } from "../../../core/base/blocks.js";
import { estimateTokens } from "../../../core/base/text.js";
import { codePassagesOf } from "../../code/passages.js";
import { importedBy, isSmallDefinition, resolverAmong } from "../../code/references.js";
import { isTest, type SourceFile, sourcesOf } from "../../code/source-files.js";
import { blockOf } from "../../documents/excerpts.js";
import { scanOf } from "../../privacy/text-file.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { INDIRECT_WEIGHT } from "../../words/query.js";
import type { Brief } from "../brief.js";
import { bestFirst, raisedTo, type Scores, scoreOf } from "../scores.js";
import { cluesFor } from "./clues.js";
import { codeForDiff } from "./code-for-diff.js";
import { codeForWork } from "./code-for-work.js";
import type { FoundFile } from "./found-code.js";

/** The found code in a ContextBundle, and in a prompt with no budget. */
const CONTEXT_TOKENS = 24_000;

/** Only the best passages keep their scores, and those of the files that are named. */
function withinBounds(files: readonly FoundFile[]): FoundFile[] {
  const found = new Map(files.flatMap(({ source, passages, isNamed }) => (isNamed ? [] : [[source, passages]])));
  let tokens = 0;
  const kept = new Set(
    bestFirst(found).flatMap(({ passage }) => {
      const size = estimateTokens("", passage.body);
      const fits = scoreOf(passage) > 0 && tokens + size <= CONTEXT_TOKENS;
      tokens += fits ? size : 0;
      return fits ? passage : [];
    }),
  );
  return files.flatMap((file) => {
    if (file.isNamed) return file;
    const passages = file.passages.map((passage) => (kept.has(passage) ? passage : { ...passage, score: undefined }));
    return file.passages.some((passage) => kept.has(passage)) ? { ...file, passages } : [];
  });
}

/** The best passages that bring the definitions which they use. */
const FOLLOWED_PASSAGES = 6;

/** Adds the constants and the small helpers that the best passages use, from their own files and the modules that those mention. */
function withUsedDefinitions(found: readonly FoundFile[], sources: readonly SourceFile[]): FoundFile[] {
  const files = new Map(found.map((file) => [file.source, file]));
  const best = bestFirst(
    new Map(found.flatMap(({ source, passages }) => (isTest(source.file) ? [] : [[source, passages]]))),
  )
    .filter(({ passage }) => scoreOf(passage) > 0)
    .slice(0, FOLLOWED_PASSAGES);
  const users = [...new Set(best.map(({ spec }) => spec))];
  const { usedBy } = resolverAmong([...new Set([...users, ...users.flatMap((user) => importedBy(user, sources))])]);
  for (const { spec: user, passage: using } of best) {
    for (const { source, definition } of usedBy(user, blockOf(using)).filter(isSmallDefinition)) {
      const file = files.get(source) ?? { source, passages: codePassagesOf(source), reasons: [], isNamed: false };
      const score = Math.round(1e4 * INDIRECT_WEIGHT * scoreOf(using)) / 1e4;
      files.set(source, {
        ...file,
        passages: file.passages.map((each) => (hasLine(blockOf(each), definition.line) ? raisedTo(each, score) : each)),
        reasons: file.reasons.length > 0 ? file.reasons : [{ kind: "usedDefinition", name: definition.name }],
      });
    }
  }
  return [...files.values()];
}

/** The files with the ranker's scores. One that sees all may bring a file that no word or name led to. */
async function asRanked(found: readonly FoundFile[], sources: readonly SourceFile[], brief: Brief) {
  const { consultant } = brief;
  if (!consultant) return found;
  const known = new Set(found.map(({ source }) => source));
  const others = (consultant.seesAll ? sources : [])
    .filter((source) => !known.has(source))
    .map((source) => ({
      source,
      passages: codePassagesOf(source),
      reasons: [{ kind: "ranker" as const, name: consultant.name }],
      isNamed: false,
    }));
  const files = [...found, ...others];
  const before = new Map(files.map(({ source, passages }) => [source, passages]));
  const scores = await consultant.rescore(before, brief);
  if (scores === before) return found;
  const bestOf = ({ passages }: FoundFile) => Math.max(0, ...passages.map(scoreOf));
  return files
    .map((file) => ({ ...file, passages: scores.get(file.source) ?? [] }))
    .sort((a, b) => bestOf(b) - bestOf(a));
}

/** The source files that some work needs, the best first. `scores` are those of the specs, and `specs` the files that come as such. */
export async function findCode(
  snapshot: Snapshot,
  brief: Brief,
  scores: Scores,
  specs: ReadonlySet<string>,
  sources = sourcesOf(snapshot).sources,
): Promise<FoundFile[]> {
  const { settings } = snapshot;
  const clues = cluesFor(snapshot, brief, scores);
  const files =
    brief.diff && brief.work.kind === "diff"
      ? codeForDiff(snapshot, brief.diff, clues, sources)
      : withUsedDefinitions(codeForWork(snapshot, brief, clues, sources, specs), sources);
  return withinBounds(await asRanked(files, sources, brief)).filter(({ source, isNamed }) => {
    // Nobody asked for it, so it must not fail the run.
    const isWithheld = settings.secrets === "fail" && !isNamed && scanOf(source).secrets.length > 0;
    if (isWithheld) settings.warn(`left out ${source.file}, which holds a key or a password`);
    return !isWithheld;
  });
}
