import type { Block } from "../base/blocks.js";
import { groupBy } from "../base/data.js";

/** A line of a hunk, less its mark. */
export interface DiffRow {
  readonly mark: "+" | "-" | " ";
  /** Its number in the new file, or in the old one if it is removed. */
  readonly line: number;
  /** Its number in the new file, or that of the line which now stands in its place. */
  readonly now: number;
  readonly text: string;
}

/** One file's part of a diff. */
export interface FileChange {
  /** Its new path, or the old one if it is deleted. */
  readonly file: string;
  readonly text: string;
  /** In a series of commits, the message of the next one, with which `text` ends. */
  readonly trailer?: string;
  readonly isBinary: boolean;
  readonly isNew: boolean;
  readonly rows: readonly DiffRow[];
  /** The lines that are added or removed, less their marks. */
  readonly changed: string;
  /** The other lines of its hunks, and what their headers say of the function that they are in. */
  readonly around: string;
  /** The lines of the new file that its hunks show. */
  readonly hunks: readonly Block[];
}

/** A file, or a line of one, that no prompt has. */
export interface LeftOutFile {
  readonly file: string;
  readonly why: string;
}

export interface Diff {
  /** What comes before the first file, such as a commit's message. */
  readonly header: string;
  readonly files: readonly FileChange[];
  readonly leftOut: readonly LeftOutFile[];
}

const GIT_START = /^diff --(?:git|cc|combined) /;
const HUNK = /^@@+ -(\d+)(?:,(\d+))? (?:-\S+ )*\+(\d+)(?:,(\d+))?/;
const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Git puts a path in quotes, with its bytes in octal, if it is not plain ASCII. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  const bytes = Array.from(new TextEncoder().encode(path.slice(1, -1)), (byte) => String.fromCharCode(byte)).join("");
  const plain = bytes.replace(/\\([0-7]{3}|.)/g, (_, code) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
  return new TextDecoder().decode(Uint8Array.from(plain, (char) => char.charCodeAt(0)));
}

/** Git's first line names a file twice. Spaces are not quoted there, so only its middle parts the two for sure. */
function namedTwice(line = ""): string | undefined {
  if (!line.startsWith("diff --git ")) return undefined;
  const both = line.replace(GIT_START, "");
  const [old, now] = [unquoted(both.slice(0, both.length >> 1)), unquoted(both.slice((both.length >> 1) + 1))];
  return old === now ? now : old.slice(1) === now.slice(1) && now[1] === "/" ? now.slice(2) : undefined;
}

function pathIn(head: readonly string[]): string {
  const after = (mark: RegExp) => head.map((line) => mark.exec(line)?.[1]).find((path) => path && path !== "/dev/null");
  const renamed = after(/^(?:rename|copy) to (.+)/);
  const marked = () =>
    after(/^\+\+\+ ([^\t]+)/) ??
    after(/^--- ([^\t]+)/) ??
    after(/^diff --git .* ("?b\/.*)/) ??
    after(/^diff --\w+ (.+)/);
  return renamed ? unquoted(renamed) : (namedTwice(head[0]) ?? unquoted(marked() ?? "").replace(/^[abciow]\//, ""));
}

/** The rows at which a file starts. */
function startsIn(rows: readonly string[]): number[] {
  const fromGit = rows.flatMap((row, at) => (GIT_START.test(row) ? at : []));
  if (fromGit.length > 0) return fromGit;
  // The lines that the hunk still has by its own count.
  let [old, now] = [0, 0];
  return rows.flatMap((row, at) => {
    const looksSo = row.startsWith("--- ") && rows[at + 1]?.startsWith("+++ ") && rows[at + 2]?.startsWith("@@");
    // A hunk may end by changing `-- a` to `++ b`. Else its count is not trusted: that of a pasted one is often wrong.
    const starts = looksSo && !(old === 1 && now === 1);
    const hunk = HUNK.exec(row);
    if (hunk) [old, now] = [Number(hunk[2] ?? 1), Number(hunk[4] ?? 1)];
    else [old, now] = [old - Number(isOld(row)), now - Number(isNew(row))];
    return starts ? at : [];
  });
}

const isOld = (row: string) => !/^[+\\]/.test(row);
const isNew = (row: string) => !/^[-\\]/.test(row);

const COMMIT_START = /^(?:From [\da-f]{40,64} |commit [\da-f]{7,64}\b)/;

/** Gives a function that takes the rows of hunks in order, and numbers each. A hunk's header gives nothing. */
function rowReader(): (row: string) => DiffRow | undefined {
  let [old, now] = [Number.NaN, Number.NaN];
  return (row) => {
    const hunk = HUNK.exec(row);
    // A hunk that leaves no line has the number of the line before it.
    if (hunk) [old, now] = [Number(hunk[1]), Number(hunk[3]) + Number(hunk[4] === "0")];
    if (hunk || Number.isNaN(old) || row[0] === "\\") return undefined;
    const mark = row[0] === "+" || row[0] === "-" ? row[0] : " ";
    const read = { mark, line: mark === "-" ? old : now, now, text: row.slice(1) } as const;
    [old, now] = [old + Number(isOld(row)), now + Number(isNew(row))];
    return read;
  };
}

function changeOf(all: readonly string[]): FileChange {
  const next = all.findIndex((row) => COMMIT_START.test(row));
  const rows = next < 0 ? all : all.slice(0, next);
  const firstHunk = rows.findIndex((row) => row.startsWith("@@"));
  const [head, hunks] = firstHunk < 0 ? [rows, []] : [rows.slice(0, firstHunk), rows.slice(firstHunk)];
  const isChanged = (row: string) => row.startsWith("+") || row.startsWith("-");
  const read = rowReader();
  return {
    file: pathIn(head),
    text: all.join("\n"),
    ...(next >= 0 && { trailer: all.slice(next).join("\n") }),
    isBinary: head.some((row) => /^(?:Binary files .* differ|GIT binary patch)$/.test(row)),
    isNew: head.some((row) => /^(?:new file|--- \/dev\/null)/.test(row)),
    rows: hunks.map(read).filter((row) => row !== undefined),
    changed: hunks
      .filter(isChanged)
      .map((row) => row.slice(1))
      .join("\n"),
    around: hunks
      .filter((row) => !isChanged(row) && !row.startsWith("\\"))
      .map((row) => row.replace(/^@@+ .*? @@+/, ""))
      .join("\n"),
    hunks: hunks
      .filter((row) => row.startsWith("@@"))
      .flatMap((row) => {
        const [, , , first, count = "1"] = HUNK.exec(row) ?? [];
        const start = Math.max(Number(first) - 1, 0);
        return first === undefined ? [] : { start, end: start + Math.max(Number(count), 1) };
      }),
  };
}

/** The files of a unified diff, from git or from `diff -u`. Text that is no diff has none. */
export function splitDiff(text: string): Diff {
  const rows = text.replace(/\n$/, "").split("\n");
  const starts = startsIn(rows);
  return {
    header: rows.slice(0, starts[0]).join("\n"),
    files: starts.map((start, index) => changeOf(rows.slice(start, starts[index + 1]))),
    leftOut: [],
  };
}

/** For each row of a diff's hunks, the file and the line that it stands for: the old one's if it is removed. */
export function placesInFiles(text: string): ({ file: string; line: number } | undefined)[] {
  const rows = text.split("\n");
  const starts = new Set(startsIn(rows));
  let [file, head, read] = ["", [] as string[], rowReader()];
  return rows.map((row, at) => {
    if (starts.has(at)) [file, head, read] = ["", [], rowReader()];
    if (HUNK.test(row)) file ||= pathIn(head);
    else if (file === "") head.push(row);
    const line = read(row)?.line;
    return file === "" || line === undefined ? undefined : { file, line };
  });
}

/** As git writes a path in the head of a file's diff. */
export const diffPath = (path: string): string => (/["\\\p{Cc}]/u.test(path) ? JSON.stringify(path) : path);

/** The text of a change, with other paths in its head. */
export function withPaths({ file, text }: FileChange, pathOf: (path: string) => string): string {
  const [head = ""] = text.split(/^@@/m, 1);
  const old = unquoted(/^(?:rename|copy) from (.+)/m.exec(head)?.[1] ?? "") || file;
  const [a, b] = [diffPath(`a/${pathOf(old)}`), diffPath(`b/${pathOf(file)}`)];
  const renamed = head
    .replace(/^diff --git .*/, () => `diff --git ${a} ${b}`)
    .replace(/^(---|\+\+\+) (?!\/dev\/null).*/gm, (_, mark) => `${mark} ${mark === "---" ? a : b}`)
    .replace(
      /^((?:rename|copy) (from|to)) .*/gm,
      (_, start, side) => `${start} ${diffPath(pathOf(side === "to" ? file : old))}`,
    );
  return renamed + text.slice(head.length);
}

export const leftOutNames = (files: readonly LeftOutFile[]): string[] =>
  files.map(({ file, why }) => `${file} (${why})`);

/** The diff with a mark instead of each line that is too long. Such a line is data, and would crowd out all else. */
export function withoutLongLines(diff: Diff, isTooLong: (row: string) => boolean): Diff {
  const long = diff.files.flatMap(({ file, rows }) =>
    rows.filter(({ text }) => isTooLong(text)).map((row) => ({ file, ...row })),
  );
  if (long.length === 0) return diff;
  const cut = (row: string) =>
    isTooLong(row.slice(1)) ? `${row[0]}[a line of ${row.length - 1} characters is left out]` : row;
  const changed = groupBy(
    long.filter(({ mark }) => mark !== " "),
    ({ file }) => [file],
  );
  const leftOut = Array.from(changed, ([file, rows]) => ({
    file,
    why: `only its overlong line ${[...new Set(rows.map(({ line }) => line))].slice(0, 5).join(", ")}`,
  }));
  return {
    ...diff,
    files: diff.files.map(({ text }) => changeOf(text.split("\n").map(cut))),
    leftOut: [...diff.leftOut, ...leftOut],
  };
}

/** The runs of added and removed rows, each with its place among the file's rows. */
export function runsOf({ rows }: FileChange): { at: number; rows: DiffRow[] }[] {
  const runs: { at: number; rows: DiffRow[] }[] = [];
  rows.forEach((row, at) => {
    const last = rows[at - 1];
    if (row.mark === " ") return;
    if (last && last.mark !== " " && row.now <= last.now + 1) runs.at(-1)?.rows.push(row);
    else runs.push({ at, rows: [row] });
  });
  return runs;
}

/** It changes so few lines that their words alone say little. */
export const isSmall = ({ files }: Diff): boolean =>
  files.flatMap(({ rows }) => rows).filter(({ mark }) => mark !== " ").length <= 8;
