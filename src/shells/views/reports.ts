// A report for a terminal, for GitHub Actions and as SARIF. In each, a model's text stays text.

import { posix } from "node:path";
import { groupBy, hashOf } from "../../core/base/data.js";
import { inert, printable } from "../../core/base/text.js";
import { VERSION } from "../../core/base/version.js";
import type { CitedLine } from "../../project/review/findings.js";
import { fileAndLine } from "./trace-text.js";

/** One thing that a model found. */
export interface Note {
  readonly rule: string;
  readonly level: "error" | "warning" | "note";
  readonly place: CitedLine;
  /** The line of the spec. The second row is then about it. */
  readonly related?: CitedLine;
  readonly rows: readonly string[];
}

export interface Report {
  readonly notes: readonly Note[];
  /** What each rule means. */
  readonly meanings: Readonly<Record<string, string>>;
  readonly summary: string;
  readonly isComplete: boolean;
}

/** GitHub shows no more annotations of one level for a step. */
const MOST_ANNOTATIONS = 10;

/** Each line starts with words of ours, for a CI system may read this too. */
function asTable(notes: readonly Note[]): string {
  const blocks = notes.map(({ rule, place, rows }) => [
    `${rule}  ${fileAndLine(place)}`,
    ...rows.map((row) => `  | ${row}`),
  ]);
  return blocks.map((rows) => `${rows.map((row) => printable(inert(row))).join("\n")}\n\n`).join("");
}

const asData = (text: string) => printable(text).replaceAll("%", "%25").replaceAll("\n", "%0A");
const asProperty = (text: string) => asData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");

function asCommands(notes: readonly Note[], fromTop: (file: string) => string): string {
  const commands = notes.map(({ rule, level, place, rows }) => {
    const where = rule === "unverified" ? "" : `file=${asProperty(fromTop(place.file))},line=${place.line},`;
    return `::${level === "note" ? "notice" : level} ${where}title=${rule}::${asData(rows.map(inert).join("\n"))}\n`;
  });
  const isCut = [...groupBy(notes, ({ level }) => [level]).values()].some(({ length }) => length > MOST_ANNOTATIONS);
  return (
    commands.join("") +
    (isCut ? `GitHub annotates only the first ${MOST_ANNOTATIONS} of each level. This log has them all.\n` : "")
  );
}

function asSarif({ notes, meanings, isComplete }: Report, fromTop: (file: string) => string): string {
  const locationOf = ({ file, line }: CitedLine) => ({
    physicalLocation: {
      artifactLocation: { uri: fromTop(file).split("/").map(encodeURIComponent).join("/") },
      region: { startLine: line },
    },
  });
  // In SARIF's plain text, brackets make a link and braces a placeholder.
  const asText = (text: string) => text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");
  const results = notes.map(({ rule, level, place, related, rows }) => ({
    ruleId: rule,
    level,
    message: {
      text: rows
        .map((row, at) => asText(row).replace(related && at === 1 ? asText(fileAndLine(related)) : /(?!)/, "[$&](1)"))
        .join("\n"),
    },
    ...(rule !== "unverified" && {
      locations: [locationOf(place)],
      // By the requirement where there is one, because a model words the same finding anew each time.
      partialFingerprints: { "iori-prompt/v1": hashOf([rule, place.file, related ? rows[1] : place.line]) },
      ...(related && { relatedLocations: [{ id: 1, ...locationOf(related) }] }),
    }),
  }));
  const rules = Object.entries(meanings).map(([id, text]) => ({
    id,
    shortDescription: { text },
    fullDescription: { text: `${text} A model found this by reading the specs.` },
    help: { text: "Read the cited lines. Fix the code, or the spec if that is out of date." },
  }));
  const driver = { name: "iori-prompt", version: VERSION, rules };
  // GitHub refuses a whole file for one result that has no place.
  const [placed, notices] = [
    results.filter((result) => "locations" in result),
    results.filter((result) => !("locations" in result)),
  ];
  const invocation = {
    executionSuccessful: isComplete,
    toolExecutionNotifications: notices.map(({ level, message }) => ({ level, message })),
  };
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, invocations: [invocation], results: placed }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** `prefix` is the way to the project from the top of the repository. */
export function reportText(report: Report, format: string, prefix: () => string): string {
  const fromTop = (file: string) => posix.join(prefix(), file);
  if (format === "sarif") return asSarif(report, fromTop);
  return (format === "github" ? asCommands(report.notes, fromTop) : asTable(report.notes)) + report.summary;
}
