// Where each statement of a source file starts and ends. Brackets decide where they balance, and indentation otherwise.
import type { Block } from "../../core/base/blocks.js";

/** A statement with all that is nested in it. */
export interface Statement extends Block {
  /** Its first line, with no comment and with empty strings. */
  readonly head: string;
  /** The innermost bracket that is open at its start, or an empty text. */
  readonly bracket: string;
  readonly children: readonly Statement[];
}

interface OpenStatement extends Statement {
  end: number;
  readonly children: OpenStatement[];
  readonly indent: number;
  readonly depth: number;
}

const CLOSES = /^(?:[)\]}]|<\/|\/?>$)/;
/** These belong to the statement that has their own indent. */
const NEXT_CLAUSE = /^(?:end|else|elif|elsif|except|catch|finally|rescue|ensure|fi|done|esac)\b(?! *[=.])/;
const CONTINUES = /^(?:[{.?:>=]|&&|\|\|?|[-+*/] |->|(?:where|extends|implements|throws)\b(?![:(]))/;
const UNFINISHED = /(?:[=+\\]|=>|&&|\|\|)$/;
const FINISHED = /[;}]$|^#/;

/** For each line, the brackets that are open at its start. Undefined if they do not balance, as where a string was misread. */
function openBrackets(rows: readonly string[]): string[] | undefined {
  let open = "";
  const all = rows.map((row) => {
    const before = open;
    for (let at = 0; at < row.length; at++) {
      const mark = row[at];
      if (mark === "(" || mark === "[" || mark === "{") open += mark;
      else if (mark === ")" || mark === "]" || mark === "}") open = open === "" ? "!" : open.slice(0, -1);
    }
    return before;
  });
  return open === "" && !all.includes("!") ? all : undefined;
}

/** The top-level statements of the lines of a skeleton. In `isData`, a dash starts an item, and is no operator. */
export function statementsIn(rows: readonly string[], isData: boolean): readonly Statement[] {
  const brackets = openBrackets(rows);
  const [top, open] = [[] as OpenStatement[], [] as OpenStatement[]];
  let [previous, end] = ["", 0];
  for (const [start, row] of rows.entries()) {
    const head = row.trim().slice(0, 500);
    if (head === "") continue;
    const [indent, depth] = [row.search(/\S/), brackets?.[start]?.length ?? 0];
    const closes = CLOSES.test(head);
    const isClause = closes || NEXT_CLAUSE.test(head);
    const continues = !isData && (UNFINISHED.test(previous) || (CONTINUES.test(head) && !/[,[]$/.test(previous)));
    const isOver = (statement: OpenStatement) => {
      if (depth !== statement.depth) return depth < statement.depth;
      if (isClause) return statement.indent > indent || (brackets !== undefined && /^[)\]}]/.test(head));
      if (isData && head[0] === "-" && statement.head[0] !== "-") return indent < statement.indent;
      return (
        !continues &&
        (indent <= statement.indent ||
          (brackets !== undefined && FINISHED.test(previous) && statement.children.length === 0))
      );
    };
    for (let last = open.at(-1); last && isOver(last); last = open.at(-1)) (open.pop() as OpenStatement).end = end;
    const parent = open.at(-1);
    if (!parent || !(isClause || (continues && depth === parent.depth))) {
      const statement = {
        start,
        end: start,
        head,
        bracket: brackets?.[start]?.at(-1) ?? "",
        children: [],
        indent,
        depth,
      };
      (parent?.children ?? top).push(statement);
      open.push(statement);
    }
    [previous, end] = [row.trimEnd().slice(-500).trimStart(), start + 1];
  }
  for (const statement of open) statement.end = end;
  return top;
}
