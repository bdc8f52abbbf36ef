// Chooses the code that a verdict depends on: the definitions that hold its evidence, what those use, and their calls.
import { type Block, hasLine, holds } from "../../core/base/blocks.js";
import { remember, sumOf } from "../../core/base/data.js";
import type { RecordedEvidence, Watch } from "../../core/generated/audit.js";
import { type CodeDefinition, definitionsAround, definitionsNamed, isInImport, outlineOf } from "../code/outline.js";
import { type DefinitionAt, resolverAmong } from "../code/references.js";
import { kindAt, type SourceFile, sourcesOf } from "../code/source-files.js";
import { codeTokensOf, DEDENT, INDENT, isWord, type Token } from "../code/tokens.js";
import { scanOf } from "../privacy/text-file.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import type { Evidence } from "./result.js";
import { AROUND, fileHashOf, filesLike, hashOfRun, startsOf } from "./watches.js";

const BOUNDS = {
  /** In a long function, only what is used within this many lines of the evidence is watched. */
  reach: 30,
  /** A definition with more calls than this is a general helper, and its callers are not about one requirement. */
  calls: 12,
  /** A longer constant is a table, of which most edits concern other requirements. */
  constantLines: 60,
};

export interface CitedCode extends Evidence {
  readonly source: SourceFile;
}

/** Some lines to watch, and the name by which they are found again. */
interface Wanted {
  readonly role: Watch["role"];
  readonly source: SourceFile;
  readonly block: Block;
  readonly line: number;
  readonly name?: string;
}

export const resolverOf = perSnapshot((snapshot) => resolverAmong(sourcesOf(snapshot).sources));

const ofDefinition = (role: Watch["role"], { source, definition }: DefinitionAt): Wanted => ({
  role,
  source,
  block: definition,
  line: definition.line,
  name: definition.name,
});

/** The innermost function around a line, or else the constant or key that holds it. A whole class would be too much. */
function holderOf(source: SourceFile, line: number): CodeDefinition | undefined {
  const around = definitionsAround(source, line).filter(({ kind }) => kind !== "type");
  return around.findLast(({ kind }) => kind === "function") ?? around.at(-1);
}

/** The lines around a line, within its function. They always hold the whole of a short statement. */
function linesAround(source: SourceFile, line: number): Block {
  const outer = holderOf(source, line) ?? { start: 0, end: Number.POSITIVE_INFINITY };
  let own = { start: line - 1, end: line };
  for (let among = outlineOf(source).statements; among.length > 0; ) {
    const statement = among.find((each) => hasLine(each, line));
    const isShort = statement && statement.end - statement.start <= BOUNDS.reach / 2;
    if (isShort && (statement.start === line - 1 || !holds(statement, outer))) own = statement;
    among = own === statement ? [] : (statement?.children ?? []);
  }
  return {
    start: Math.max(outer.start, Math.min(own.start, line - 1 - AROUND)),
    end: Math.min(outer.end, Math.max(own.end, line + AROUND)),
  };
}

function usedAround(snapshot: Snapshot, { source, block }: Wanted, line: number): Wanted[] {
  const { usedBy } = resolverOf(snapshot);
  const isConstant = ({ definition: { kind, start, end } }: DefinitionAt) =>
    (kind === "constant" || kind === "property") && end - start <= BOUNDS.constantLines;
  const near = { start: Math.max(block.start, line - BOUNDS.reach), end: Math.min(block.end, line + BOUNDS.reach) };
  const direct = usedBy(source, near).filter((each) => isConstant(each) || each.definition.kind === "function");
  // A value often arrives through a helper or another constant.
  const indirect = direct
    .flatMap((each) => usedBy(each.source, each.definition))
    .filter(({ definition }) => definition.kind === "constant");
  return [
    ...direct.map((each) => ofDefinition(isConstant(each) ? "constant" : "helper", each)),
    ...indirect.filter(isConstant).map((each) => ofDefinition("helper", each)),
  ];
}

function callsOf(snapshot: Snapshot, { source, block, name }: Wanted): Wanted[] {
  const { filesWith, resolve } = resolverOf(snapshot);
  const files = name ? filesWith(name).filter((from) => kindAt(from, 1) === "code") : [];
  if (!name || files.length > BOUNDS.calls * AROUND) return [];
  const calls = files.flatMap((from) => {
    if (!resolve(from, name).some((each) => each.source.file === source.file)) return [];
    const { tokens, indexesOf } = codeTokensOf(from);
    const isCall = (line: number) =>
      kindAt(from, line) === "code" &&
      !(from.file === source.file && hasLine(block, line)) &&
      !definitionsNamed(from, name).some((each) => each.line === line) &&
      !isInImport(from, line);
    const lines = new Set(indexesOf(name).map((at) => (tokens[at] as Token).line));
    return [...lines]
      .filter(isCall)
      .map((line): Wanted => ({ role: "caller", source: from, block: linesAround(from, line), line, name }));
  });
  return calls.length > BOUNDS.calls ? [] : calls;
}

/** The tokens of some lines. In indented code, the run ends with the dedents that close its own blocks. */
function runOf(tokens: readonly Token[], { start, end }: Block): { first: number; length: number } {
  const isMark = ({ text }: Token) => text === INDENT || text === DEDENT;
  const first = tokens.findIndex((token) => token.line > start && !isMark(token));
  const run = first < 0 ? [] : tokens.slice(first, tokens.findLastIndex(({ line }) => line <= end) + 1);
  let open = sumOf(run, ({ text }) => (text === INDENT ? 1 : text === DEDENT ? -1 : 0));
  for (; open < 0 && run.at(-1)?.text === DEDENT; open++) run.pop();
  return { first, length: run.length };
}

function watchOf(snapshot: Snapshot, { role, source, block, line, name }: Wanted) {
  const { tokens } = codeTokensOf(source);
  const { first, length } = runOf(tokens, block);
  const run = tokens.slice(first, first + length);
  // The name is written to the record, so it must be no secret.
  const isPlain = ({ text }: Token) => scanOf(source).text.includes(text) && text[0] !== '"';
  const anchor =
    run.find((token) => token.line >= line && token.text === name) ??
    run.find((token) => token.line >= line && isWord(token.text) && isPlain(token)) ??
    run.find(isPlain);
  if (!anchor) return undefined;
  const found = { name: anchor.text, before: run.indexOf(anchor), length, hash: hashOfRun(tokens, first, length) };
  const words = run
    .map(({ text }) => text)
    .filter(isWord)
    .sort((a, b) => b.length - a.length)
    .slice(0, 5);
  const others = filesLike(resolverOf(snapshot).filesWith(words[0] ?? ""), source.file);
  const elsewhere = sumOf(others, (other) =>
    words.every((word) => other.bytes.includes(word)) ? startsOf(other, found).length : 0,
  );
  const copies = startsOf(source, found).length;
  const watch: Watch = {
    role,
    file: source.file,
    line: anchor.line,
    ...found,
    file_hash: fileHashOf(source),
    ...(copies > 1 && { copies }),
    ...(elsewhere > 0 && { elsewhere }),
  };
  return { watch, lines: Uint32Array.from(run, (token) => token.line) };
}

const madeWatches = perSnapshot(() => new Map<string, ReturnType<typeof watchOf>>());

function holdingWanted({ source, line }: CitedCode, role: "evidence" | "test"): Wanted {
  const definition = role === "evidence" && holderOf(source, line);
  if (definition) return ofDefinition(role, { source, definition });
  return { role, source, line, block: role === "test" ? { start: line - 1, end: line } : linesAround(source, line) };
}

/** A test is only followed, so that we know whether it is still there. It is watched only if there is no other evidence. */
export function watchesFor(
  snapshot: Snapshot,
  cited: readonly CitedCode[],
): { evidence: RecordedEvidence[]; watches: Watch[] } {
  const isTestLine = ({ source, line }: CitedCode) => kindAt(source, line) === "test";
  const holding = cited.map((each) =>
    holdingWanted(each, isTestLine(each) && !cited.every(isTestLine) ? "test" : "evidence"),
  );
  const related = holding.flatMap((wanted, at) =>
    wanted.role === "test"
      ? []
      : [...usedAround(snapshot, wanted, (cited[at] as CitedCode).line), ...callsOf(snapshot, wanted)],
  );
  const covers = (outer: Wanted, inner: Wanted) =>
    outer.source.file === inner.source.file && holds(outer.block, inner.block);
  const kept: (Wanted & NonNullable<ReturnType<typeof watchOf>>)[] = [];
  for (const wanted of [
    ...holding,
    ...related.sort((a, b) => Number(b.role === "constant") - Number(a.role === "constant")),
  ]) {
    if (kept.some((other) => covers(other, wanted))) continue;
    const key = [wanted.role, wanted.source.file, wanted.block.start, wanted.block.end, wanted.line].join();
    const made = remember(madeWatches(snapshot), key, () => watchOf(snapshot, wanted));
    if (made) kept.push({ ...wanted, ...made });
  }
  const evidence = cited.map(({ file, line, quote }, at): RecordedEvidence => {
    const watch = kept.findIndex((each) => covers(each, holding[at] as Wanted));
    const offset = kept[watch]?.lines.findLastIndex((each) => each < line) ?? -1;
    return { file, line, quote, ...(watch >= 0 && { watch, offset: offset + 1 }) };
  });
  return { evidence, watches: kept.map(({ watch }) => watch) };
}
