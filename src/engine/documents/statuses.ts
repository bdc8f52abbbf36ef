// A task's state where it is a word, as in a table or in front matter.

import type { FileStatus, OutlineTask } from "../../core/contracts/toolkit.js";

export const HELD_WORDS =
  "deferred|postponed|skipped|blocked|on hold|cancell?ed|dropped|obsolete|won'?t (?:do|fix)|not needed|保留|延期|スキップ|中止|見送り";
const DONE =
  /^(?:done|completed?|closed|finished|shipped|merged|released|resolved|implemented|delivered|完了|済み?|対応済み?|実装済み?)(?![a-z])/;
/** A task that nobody will do is not open, and nothing waits for it. */
export const DROPPED = /^\W*(?:cancell?ed|won'?t[ _-](?:do|fix)|dropped|obsolete|superseded|中止)/i;
const HELD = new RegExp(`^(?:${HELD_WORDS})`);

/** What a toolkit says of the tasks of one file. */
export interface TaskStyle {
  /** Whatever starts with such an ID is a task. */
  readonly ids?: readonly RegExp[];
  /** Its own statuses, in lower case. */
  readonly done?: readonly string[];
  readonly held?: readonly string[];
  /** The tasks, where a card, a reader or the toolkit itself gives them. */
  readonly given?: readonly OutlineTask[];
  /** The status of the whole file, which overrules its boxes. */
  readonly whole?: FileStatus & { readonly done: boolean; readonly held?: string };
  /** The file is its one task. */
  readonly isCard?: boolean;
  /** The label of the task that a card is a part of. */
  readonly parent?: string;
  /** The lines of front matter that belong to each task. */
  readonly carried?: string;
  waits?(): Readonly<Record<string, readonly string[]>>;
}

/** A date or a note may follow a status. */
const startsWithStatus = (text: string, status: string) =>
  text.startsWith(status) && /^[*_`]*\s*(?:$|[^\p{L}\s]|on\b)/u.test(text.slice(status.length));

export function stateOf(status: string, { done = [], held = [] }: TaskStyle = {}): { done: boolean; held?: string } {
  const word = status
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^[^\p{L}]+|[\s*_`"',]+$/gu, "");
  const own = held.find((each) => startsWithStatus(word, each));
  if (own) return { done: false, held: own };
  return {
    done: done.some((each) => startsWithStatus(word, each)) || DONE.test(word) || /^\W*[✅✔✓☑]/u.test(status),
    held: HELD.exec(word)?.[0],
  };
}

export const cellsOf = (row: string): string[] =>
  row
    .slice(0, 2000)
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/** Gives what the columns of a table say of one of its rows. Nothing, where it has no column for a status or an order. */
export function columnReader(header: string, style: TaskStyle | undefined) {
  const names = cellsOf(header).map((name) => name.replace(/[*_`]/g, ""));
  const [status, after] = [
    /^(?:status|state|done\??|状態|状況|ステータス|進捗)$/i,
    /^(?:depend|deps|after|blocked by|依存|前提)/i,
  ].map((name) => names.findIndex((each) => name.test(each))) as [number, number];
  const isOfTasks = names.some((name) =>
    /^(?:(?:sub)?task|ticket|work item|to-?do|タスク|作業)(?: ?(?:id|name|#|名|内容))?$/i.test(name),
  );
  const ownWords = [...(style?.done ?? []), ...(style?.held ?? [])];
  return (row: string) => {
    const cells = cellsOf(row);
    // A team that names its statuses may call their column anything.
    const written =
      cells[status] ??
      cells.find((cell) =>
        ownWords.some((word) => startsWithStatus(cell.toLowerCase().replace(/^[^\p{L}]+/u, ""), word)),
      );
    return {
      isOfTasks,
      state: written === undefined ? undefined : stateOf(written, style),
      after: cells[after]?.match(/(?:[a-z]{1,8}-?)?\d+(?:\.\d+)*/gi) ?? undefined,
    };
  };
}
