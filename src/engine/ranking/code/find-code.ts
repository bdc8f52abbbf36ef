import { estimateTokens } from "../../../core/base/text.js";
import { codePassagesOf } from "../../code/passages.js";
import { codeOf } from "../../code/source-files.js";
import type { Spec } from "../../documents/spec.js";
import { scanOf } from "../../privacy/mask-specs.js";
import type { Tree } from "../../tree/tree.js";
import type { Brief } from "../brief.js";
import { bestFirst, type Scores, scoreOf } from "../scores.js";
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

/** The files with the ranker's scores. One that sees all may bring a file that no word or name led to. */
async function asRanked(found: readonly FoundFile[], sources: readonly Spec[], brief: Brief) {
  const { consultant } = brief;
  if (!consultant) return found;
  const known = new Set(found.map(({ source }) => source));
  const others = (consultant.seesAll ? sources : [])
    .filter((source) => !known.has(source))
    .map((source) => ({
      source,
      passages: codePassagesOf(source),
      reasons: [`scored by the ranker ${consultant.name}`],
      isNamed: false,
    }));
  const files = [...found, ...others];
  const before = new Map(files.map(({ source, passages }) => [source, passages]));
  const scores = await consultant.rescore("code", before, brief);
  if (scores === before) return found;
  const bestOf = ({ passages }: FoundFile) => Math.max(0, ...passages.map(scoreOf));
  return files
    .map((file) => ({ ...file, passages: scores.get(file.source) ?? [] }))
    .sort((a, b) => bestOf(b) - bestOf(a));
}

/** The source files that some work needs, the best first. `scores` are those of the specs, and `specs` the files that come as such. */
export async function findCode(
  tree: Tree,
  brief: Brief,
  scores: Scores,
  specs: ReadonlySet<string>,
  sources = codeOf(tree).sources,
): Promise<FoundFile[]> {
  const { settings } = tree;
  const clues = cluesFor(tree, brief, scores);
  const files =
    brief.diff && brief.work.kind === "diff"
      ? codeForDiff(tree, brief.diff, clues, sources)
      : codeForWork(tree, brief, clues, sources, specs);
  return withinBounds(await asRanked(files, sources, brief)).filter(({ source, isNamed }) => {
    // Nobody asked for it, so it must not fail the run.
    const isWithheld = settings.secrets === "fail" && !isNamed && scanOf(source, settings).secrets.length > 0;
    if (isWithheld) settings.warn(`left out ${source.file}, which holds a key or a password`);
    return !isWithheld;
  });
}
