/** One file's part of a diff. */
export interface FileChange {
  /** Its new path, or the old one if it is deleted. */
  readonly file: string;
  readonly text: string;
  readonly isBinary: boolean;
  /** The lines that are added or removed, less their marks. */
  readonly changed: string;
  /** The other lines of its hunks, and what their headers say of the function that they are in. */
  readonly around: string;
}

export interface Diff {
  /** What comes before the first file, such as a commit's message. */
  readonly header: string;
  readonly files: readonly FileChange[];
}

const GIT_START = /^diff --(?:git|cc|combined) /;

/** Git puts a path in quotes, with its bytes in octal, if it is not plain ASCII. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  const bytes = Buffer.from(path.slice(1, -1)).toString("latin1");
  const plain = bytes.replace(/\\([0-7]{3}|.)/g, (_, code) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : code,
  );
  return Buffer.from(plain, "latin1").toString();
}

function pathIn(head: readonly string[]): string {
  const after = (mark: RegExp) => head.map((line) => mark.exec(line)?.[1]).find((path) => path && path !== "/dev/null");
  const marked =
    after(/^\+\+\+ ([^\t]+)/) ??
    after(/^--- ([^\t]+)/) ??
    after(/^diff --git .* ("?b\/.*)/) ??
    after(/^diff --\w+ .*?(\S+)$/);
  const renamed = after(/^(?:rename|copy) to (.+)/);
  return renamed ? unquoted(renamed) : unquoted(marked ?? "").replace(/^[abciow]\//, "");
}

function changeOf(rows: readonly string[]): FileChange {
  const firstHunk = rows.findIndex((row) => row.startsWith("@@"));
  const [head, hunks] = firstHunk < 0 ? [rows, []] : [rows.slice(0, firstHunk), rows.slice(firstHunk)];
  const isChanged = (row: string) => row.startsWith("+") || row.startsWith("-");
  return {
    file: pathIn(head),
    text: rows.join("\n"),
    isBinary: head.some((row) => /^(?:Binary files .* differ|GIT binary patch)$/.test(row)),
    changed: hunks.flatMap((row) => (isChanged(row) ? row.slice(1) : [])).join("\n"),
    around: hunks
      .flatMap((row) => (isChanged(row) || row.startsWith("\\") ? [] : row.replace(/^@@+ .*? @@+/, "")))
      .join("\n"),
  };
}

/** The files of a unified diff, from git or from `diff -u`. Text that is no diff has none. */
export function splitDiff(text: string): Diff {
  const rows = text.replace(/\n$/, "").split("\n");
  const isFromGit = rows.some((row) => GIT_START.test(row));
  const startsFile = (row: string, at: number) =>
    isFromGit
      ? GIT_START.test(row)
      : row.startsWith("--- ") && rows[at + 1]?.startsWith("+++ ") && rows[at + 2]?.startsWith("@@");
  const starts = rows.flatMap((row, at) => (startsFile(row, at) ? at : []));
  return {
    header: rows.slice(0, starts[0]).join("\n"),
    files: starts.map((start, index) => changeOf(rows.slice(start, starts[index + 1]))),
  };
}

/** The file and the line that a line of a diff stands for: the old one's if it is removed, and else the new one's. */
export function placeInFile(rows: readonly string[], line: number): { file: string; line: number } | undefined {
  const before = rows.slice(0, line - 1);
  const hunk = before.findLastIndex((row) => row.startsWith("@@"));
  const head = before.findLastIndex(
    (row, at) => at < hunk && row.startsWith("+++ ") && before[at - 1]?.startsWith("--- "),
  );
  const [, old, now] = /-(\d+)\S* \+(\d+)/.exec(before[hunk] ?? "") ?? [];
  if (head < 0 || !old) return undefined;
  const [first, skipped] = rows[line - 1]?.startsWith("-") ? [old, "+"] : [now, "-"];
  const passed = before.slice(hunk + 1).filter((row) => !row.startsWith(skipped)).length;
  return { file: pathIn(before.slice(head - 1, head + 1)), line: Number(first) + passed };
}
