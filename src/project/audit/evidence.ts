// Checks the lines that a verdict cites against the project's files.
import { isMarkdown } from "../../core/base/names.js";
import { clipped } from "../../core/base/text.js";
import { isComment } from "../../engine/code/outline.js";
import { kindAt, type SourceFile, sourceNamed, sourcesOf } from "../../engine/code/source-files.js";
import { maskQuotes } from "../../engine/privacy/shown-text.js";
import { scanOf } from "../../engine/privacy/text-file.js";
import { documentsFor } from "../../engine/queries/audit/candidates.js";
import { rawRowsOf } from "../../engine/record/identity.js";
import type { CitedCode } from "../../engine/record/make-watches.js";
import type { Evidence, Verdict } from "../../engine/record/result.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";
import { linesWithQuote } from "../../prompt/replies/check-citations.js";
import { pathsMeant, rootPathsOf } from "../model/cited-places.js";

const QUOTE_LENGTH = 300;

/** A citation that proves nothing, such as a line of the spec itself, has neither a `line` nor a `fault`. */
type CheckedLine = { readonly cited?: CitedCode; readonly fault?: string };

export function evidenceChecker(snapshot: Snapshot) {
  const paths = rootPathsOf(snapshot.settings.root);

  function sourceMeant(written: string, documents: readonly SourceFile[]): SourceFile | undefined {
    const files = pathsMeant(written, paths).map((file) => file.replaceAll("\\", "/").replace(/^\.\//, ""));
    const exact = files
      .map((file) => sourceNamed(snapshot, file) ?? documents.find((each) => each.file === file))
      .find(Boolean);
    if (exact) return exact;
    const [only, rival] = sourcesOf(snapshot).sources.filter(
      ({ file }) => file.endsWith(`/${files[0]}`) || file === files[0]?.replace(/^[ab]\//, ""),
    );
    return rival ? undefined : only;
  }

  function check({ file, line, quote }: Evidence, documents: readonly SourceFile[]): CheckedLine {
    const source = sourceMeant(file, documents);
    if (!source && (isMarkdown(file) || snapshot.at(file))) return {};
    if (!source) return { fault: `${file} is not a file of the project's own code, or it is private` };
    if (!/[\p{L}\p{N}]/u.test(quote)) return {};
    // A model saw the masked text, and an agent may have opened the file itself.
    const found = [scanOf(source).text.split("\n"), rawRowsOf(source)]
      .map((rows) => linesWithQuote(new Map(rows.map((row, at) => [at + 1, row])), line, quote))
      .find(({ length }) => length > 0);
    if (!found)
      return {
        fault: `${file} does not have the quote "${clipped(maskQuotes(quote, [source], snapshot.settings), 60)}"`,
      };
    if (found.length > 1)
      return { fault: `the quote is not on line ${line} of ${file}, but on lines ${found.slice(0, 5).join(", ")}` };
    const first = found[0] as number;
    const lines = quote
      .trim()
      .split("\n")
      .map((_, at) => first + at);
    const ofCode = lines.find((each) => !isComment(source, each) && /\S/.test(rawRowsOf(source)[each - 1] ?? ""));
    const shown = clipped(maskQuotes(quote, [source], snapshot.settings), QUOTE_LENGTH);
    return ofCode ? { cited: { source, file: source.file, line: ofCode, quote: shown } } : {};
  }

  return (
    requirement: Requirement,
    verdict: Verdict,
    evidence: readonly Evidence[],
  ): { cited: CitedCode[]; fault?: string } => {
    const documents = documentsFor(snapshot, requirement);
    const all = evidence.map((each) => check(each, documents));
    const cited = all.flatMap((each) => each.cited ?? []);
    const isProven = cited.some(({ source, line }) => verdict !== "met" || kindAt(source, line) === "code");
    const lack = `"${verdict}" needs a quoted line of code that is not ${verdict === "met" ? "a test, " : ""}a comment or a spec`;
    return { cited, fault: all.find(({ fault }) => fault)?.fault ?? (isProven ? undefined : lack) };
  };
}
