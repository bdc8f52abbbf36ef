// A review for a terminal, for GitHub Actions and as SARIF. In each, a model's text stays text.

import { groupBy, hashOf } from "../../core/base/data.js";
import { listOf } from "../../core/base/near-match.js";
import { inert, plural, printable } from "../../core/base/text.js";
import { VERSION } from "../../core/base/version.js";
import { leftOutNames } from "../../core/diff/diff.js";
import type { CitedLine, Finding, StaleSpec } from "../../project/review/findings.js";
import type { Review } from "../../project/review/review.js";

/** A finding or a stale spec, as each report needs it. */
interface Note {
  readonly rule: (typeof RULES)[number];
  readonly level: "error" | "warning" | "note";
  readonly place: CitedLine;
  readonly related?: CitedLine;
  readonly rows: readonly string[];
}

const MEANINGS = {
  blocker: "The change breaks a requirement, or loses data.",
  major: "The change likely has a fault, or misses a case.",
  minor: "The change has a small fault.",
  unverified: "The model cited a place that its prompt did not have.",
  "stale-spec": "The change makes this line of a spec untrue.",
};
const RULES = Object.keys(MEANINGS) as (keyof typeof MEANINGS)[];

/** GitHub shows no more annotations of one level for a step. */
const MOST_ANNOTATIONS = 10;

const at = ({ file, line }: CitedLine) => `${file}:${line}`;
const doubtsOf = ({ faults = [] }: Finding | StaleSpec) => faults.map((fault) => `False citation: ${fault}`);

function notesOf({ findings, stale_specs }: Review, fails: (finding: Finding) => boolean): Note[] {
  const ofFindings = findings.map((finding): Note => {
    const { severity, summary, fix, code, spec, unverified } = finding;
    return {
      rule: unverified ? "unverified" : severity,
      level: fails(finding) ? "error" : unverified || severity === "minor" ? "note" : "warning",
      place: code,
      related: spec ?? undefined,
      rows: [
        unverified ? `(${severity}) ${summary}` : summary,
        ...(spec ? [`Spec: ${at(spec)} "${spec.quote}"`] : []),
        `Fix: ${fix}`,
        ...doubtsOf(finding),
      ],
    };
  });
  const ofSpecs = stale_specs.map(
    (stale): Note => ({
      rule: stale.unverified ? "unverified" : "stale-spec",
      level: "note",
      place: stale,
      rows: [stale.why, ...doubtsOf(stale)],
    }),
  );
  return [...ofFindings, ...ofSpecs];
}

function summaryOf(notes: readonly Note[], { parts, left_out }: Review): string {
  const counts = RULES.flatMap((rule) => {
    const { length } = notes.filter((note) => note.rule === rule);
    return length === 0 ? [] : rule === "stale-spec" ? plural(length, "stale spec") : `${length} ${rule}`;
  });
  const omitted = left_out.length > 0 ? `Not reviewed: ${printable(inert(listOf(leftOutNames(left_out))))}\n` : "";
  const inParts = parts > 1 ? ` (reviewed in ${parts} parts)` : "";
  return `${omitted}${parts === 0 ? "nothing to review" : counts.join(", ") || "no findings"}${inParts}\n`;
}

/** Each line starts with words of ours, for a CI system may read this too. */
function asTable(notes: readonly Note[]): string {
  const blocks = notes.map(({ rule, place, rows }) => [`${rule}  ${at(place)}`, ...rows.map((row) => `  | ${row}`)]);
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

function asSarif(notes: readonly Note[], fromTop: (file: string) => string, isComplete: boolean): string {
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
    message: { text: asText(rows.join("\n")) },
    ...(rule !== "unverified" && {
      locations: [locationOf(place)],
      // By the requirement where there is one, because a model words the same finding anew each time.
      partialFingerprints: { "iori-prompt/v1": hashOf([rule, place.file, related ? rows[1] : place.line]) },
      ...(related && { relatedLocations: [locationOf(related)] }),
    }),
  }));
  const rules = Object.entries(MEANINGS).map(([id, text]) => ({
    id,
    shortDescription: { text },
    fullDescription: { text: `${text} A model found this by reading the specs.` },
    help: { text: "Read the cited lines. Mend the code, or the spec if that is out of date." },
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

/** `fromTop` gives a file's path from the top of the repository. */
export function reportOf(
  review: Review,
  format: string,
  fails: (finding: Finding) => boolean,
  fromTop: (file: string) => string,
): string {
  const notes = notesOf(review, fails);
  if (format === "sarif") return asSarif(notes, fromTop, !review.failure);
  return (format === "github" ? asCommands(notes, fromTop) : asTable(notes)) + summaryOf(notes, review);
}
