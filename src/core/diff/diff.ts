import type { Block } from "../../engine/documents/document.js";

/** One file's part of a diff. */
export interface FileChange {
  /** Its new path, or the old one if it is deleted. */
  readonly file: string;
  readonly text: string;
  /** In a series of commits, the message of the next one, with which `text` ends. */
  readonly trailer?: string;
  readonly isBinary: boolean;
  /** It is not UTF-8, and only its name is known. */
  readonly isUnread?: boolean;
  /** The lines that are added or removed, less their marks. */
  readonly changed: string;
  /** The other lines of its hunks, and what their headers say of the function that they are in. */
  readonly around: string;
  /** The lines of the new file that its hunks show. */
  readonly hunks: readonly Block[];
}

export interface Diff {
  /** What comes before the first file, such as a commit's message. */
  readonly header: string;
  readonly files: readonly FileChange[];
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

function changeOf(all: readonly string[]): FileChange {
  const next = all.findIndex((row) => COMMIT_START.test(row));
  const rows = next < 0 ? all : all.slice(0, next);
  const firstHunk = rows.findIndex((row) => row.startsWith("@@"));
  const [head, hunks] = firstHunk < 0 ? [rows, []] : [rows.slice(0, firstHunk), rows.slice(firstHunk)];
  const isChanged = (row: string) => row.startsWith("+") || row.startsWith("-");
  return {
    file: pathIn(head),
    text: all.join("\n"),
    ...(next >= 0 && { trailer: all.slice(next).join("\n") }),
    isBinary: head.some((row) => /^(?:Binary files .* differ|GIT binary patch)$/.test(row)),
    changed: hunks.flatMap((row) => (isChanged(row) ? row.slice(1) : [])).join("\n"),
    around: hunks
      .flatMap((row) => (isChanged(row) || row.startsWith("\\") ? [] : row.replace(/^@@+ .*? @@+/, "")))
      .join("\n"),
    hunks: hunks.flatMap((row) => {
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
  };
}

/** For each row of a diff's hunks, the file and the line that it stands for: the old one's if it is removed. */
export function placesInFiles(text: string): ({ file: string; line: number } | undefined)[] {
  const rows = text.split("\n");
  const starts = new Set(startsIn(rows));
  let [file, old, now] = ["", Number.NaN, Number.NaN];
  let head: string[] = [];
  return rows.map((row, at) => {
    if (starts.has(at)) [head, file, old, now] = [[], "", Number.NaN, Number.NaN];
    const hunk = HUNK.exec(row);
    if (hunk) [file, old, now] = [file || pathIn(head), Number(hunk[1]), Number(hunk[3])];
    else if (Number.isNaN(old)) head.push(row);
    if (hunk || file === "") return undefined;
    const place = { file, line: isNew(row) ? now : old };
    [old, now] = [old + Number(isOld(row)), now + Number(isNew(row))];
    return place;
  });
}

/** A line of a hunk, less its mark. A removed one has its old number. */
export interface DiffRow {
  readonly mark: "+" | "-" | " ";
  readonly line: number;
  readonly text: string;
}

export function rowsOf({ text }: Pick<FileChange, "text">): DiffRow[] {
  const places = placesInFiles(text);
  return text.split("\n").flatMap((row, at) => {
    const line = places[at]?.line;
    const mark = row[0] === "+" || row[0] === "-" ? row[0] : " ";
    return line === undefined || row[0] === "\\" ? [] : { mark, line, text: row.slice(1) };
  });
}
