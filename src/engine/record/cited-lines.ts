// A verdict from a record of version 1 has no watches. Until an audit adds them, it is checked by its cited lines.
import { highest } from "../../core/base/data.js";
import type { RecordedEvidence } from "../../core/generated/audit.js";
import { isComment } from "../code/outline.js";
import { type SourceFile, sourcesOf } from "../code/source-files.js";
import type { Snapshot } from "../tree/snapshot.js";
import { rawRowsOf, shortHash, withoutSpaces } from "./identity.js";
import { filesLike, watchedFileOf } from "./watches.js";

/** Where the lines are now. If the file had them several times, none of the copies may be gone. */
export function findCitedLines(
  snapshot: Snapshot,
  { file, line, quote, lines = 1, hash, copies = 1 }: RecordedEvidence,
) {
  const startsIn = (source: SourceFile) => {
    const rows = rawRowsOf(source).map(withoutSpaces);
    const starts = rows.flatMap((_, at) => (shortHash(rows.slice(at, at + lines).join("\n")) === hash ? at + 1 : []));
    const wasComment = /^\s*(?:\/[/*]|[#*])/.test(rawRowsOf(source)[(starts[0] ?? 0) - 1] ?? "");
    return starts.filter((start) => wasComment || !isComment(source, start));
  };
  const own = watchedFileOf(snapshot)(file);
  const [word = ""] = highest(quote.match(/\w+/g) ?? [], ({ length }) => length);
  const searched = own
    ? [own]
    : filesLike(sourcesOf(snapshot).sources, file).filter(({ bytes }) => bytes.includes(word));
  const [source, rival] = searched.filter((each) => startsIn(each).length >= copies);
  return source && !rival
    ? { file: source.file, line: highest(startsIn(source), (each) => -Math.abs(each - line))[0] as number }
    : undefined;
}
