// This is a scan and not a Markdown parser, which would double the start-up of the main path. It visits only the
// lines that can open or close a fence, and the tests hold it against a CommonMark parser.

const OPENER = /^( *(?:(?:[-+*]|\d{1,9}[.)]) {1,4})*)(`{3,}(?!.*`)|~{3,})/;
const LIST_ITEM = /^ *(?:(?:[-+*]|\d{1,9}[.)]) {1,4})+/;
const MARK = /```|~~~|<!--/g;

function lineAround(text: string, at: number): { start: number; end: number } {
  const end = text.indexOf("\n", at);
  return { start: at > 0 ? text.lastIndexOf("\n", at - 1) + 1 : 0, end: end < 0 ? text.length : end };
}

/** The indent of the content of the list item that holds an indented line, or 0. It looks back as far as `floor`. */
function containerOf(text: string, lineStart: number, indent: number, floor: Fence): number {
  let least = indent;
  for (let end = lineStart - 1; end > floor.end && least > 0; ) {
    const { start } = lineAround(text, end);
    const line = text.slice(start, end);
    const content = LIST_ITEM.exec(line)?.[0].length;
    if (content !== undefined && content <= least) return content;
    if (/\S/.test(line)) least = Math.min(least, line.search(/[^ ]/));
    end = start - 1;
  }
  return least >= floor.container ? floor.container : 0;
}

interface Fence {
  readonly container: number;
  /** Where its last line ends. */
  readonly end: number;
}

/** Where a fence that opened before `from` ends, or -1. */
function endOf(text: string, from: number, marks: string, container: number): number {
  // In a list item, a fence also ends where the item does.
  const itemEnd = () => {
    const outdent = new RegExp(`\\n {0,${container - 1}}[^\\s]`, "g");
    outdent.lastIndex = from;
    return outdent.exec(text)?.index ?? -1;
  };
  for (let at = text.indexOf(marks, from); at >= 0; ) {
    const { start, end } = lineAround(text, at);
    const line = text.slice(start, end);
    const indent = line.search(/[^ ]/);
    const closes = start + indent === at && indent <= container + 3 && /^(`+|~+)\s*$/.test(line.slice(indent));
    if (closes)
      return container > 0 && new RegExp(`\\n {0,${container - 1}}\\S`).test(text.slice(from, end)) ? itemEnd() : end;
    at = text.indexOf(marks, end);
  }
  return container > 0 ? itemEnd() : -1;
}

/** The text that closes a code fence which the body leaves open, or nothing. An open one would swallow what follows. */
export function fenceCloser(body: string): string {
  if (!body.includes("```") && !body.includes("~~~")) return "";
  let last: Fence = { container: 0, end: -1 };
  for (let from = 0; ; ) {
    MARK.lastIndex = from;
    const mark = MARK.exec(body);
    if (!mark) return "";
    const { start, end } = lineAround(body, mark.index);
    const line = body.slice(start, end);
    from = end;
    if (/^ {0,3}<!--/.test(line)) {
      const close = body.indexOf("-->", mark.index);
      if (close < 0) return "";
      from = lineAround(body, close).end;
      continue;
    }
    const [, margin = "", marks] = OPENER.exec(line) ?? [];
    if (!marks) continue;
    const container = margin.trim() ? margin.length : margin ? containerOf(body, start, margin.length, last) : 0;
    if (margin.length > container + 3) continue;
    from = endOf(body, end, marks, container);
    if (from < 0) return `${/[\r\n]$/.test(body) ? "" : "\n"}${" ".repeat(margin.length)}${marks}`;
    last = { container, end: from };
  }
}
