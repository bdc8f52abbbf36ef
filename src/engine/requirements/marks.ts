// What a spec itself says of whether a requirement holds: beside it, in the headings above it, or in its status.
import { documentOf } from "../documents/document.js";
import { scalarOf } from "../documents/front-matter.js";
import { statusOf } from "../documents/identity.js";
import type { Spec } from "../documents/spec.js";
import { placesAround } from "../documents/tasks.js";
import type { Conventions } from "../toolkits/merge.js";
import type { Requirement } from "./read-requirements.js";

/** Why a requirement is not live. */
export interface Mark {
  readonly state: "planned" | "retired";
  readonly why: string;
}

const ID = String.raw`^[\W\d]*(?:(?:[A-Z][\w.-]*\d\w?|Requirement:?(?: \d+)?)\W{0,8})?`;
const END = String.raw`(?:[*_]*\s*(?:[)\]】）:.,—–-]|$)| (?:by|in|on|to|until|\d))`;
const STRUCK = new RegExp(`${ID}~~.{8,}~~(?![^(\\[]*\\b(?:MUST|SHALL)\\b)|^[\\W\\d]*~~[^~]*\\d[^~]*~~`);

/** A word is a mark at the start of the requirement. Later in it, the word must be in brackets, and beyond doubt. */
function markFinder(anywhere: string, atStart: string): (line: string) => string | undefined {
  const patterns = [
    new RegExp(`${ID}(${anywhere}|${atStart})${END}`, "i"),
    new RegExp(`[([【（][*_]*(${anywhere})${END}`, "i"),
    new RegExp(`(?:[([【（]|[—–-] )[*_]*(${atStart.toUpperCase()})${END}`),
  ];
  return (line) => patterns.map((pattern) => pattern.exec(line)?.[1]?.toLowerCase()).find(Boolean);
}

// "MUST reject the old flag (deprecated)" is about the flag, and not about the requirement.
const retiredMark = markFinder(
  "withdrawn|retired|superseded|廃止|取り下げ",
  "removed|deprecated|deleted|obsolete|dropped|削除済み?",
);
const deferredMark = markFinder("deferred|postponed|延期|見送り", "future|post-mvp");

const RETIRED_HEADING =
  /^(?:out of scope|non-?goals|(?:removed|retired|withdrawn|superseded|deprecated) requirements|対象外|スコープ外)/i;
const DEFERRED_HEADING =
  /^(?:future|deferred|later|post-mvp)(?: \(| (?:requirements|work|enhancements|to|versions?|releases?)\b|$)|^(?:将来|次期)/i;
const VERSION_HEADING = /^v(\d+)[\d.+]* requirements/i;

/** "v2 Requirements" are for later only where the file also has those of an earlier version. */
function isLaterVersion(heading: string, spec: Spec): boolean {
  const versionOf = (text: string) => Number(VERSION_HEADING.exec(text)?.[1]);
  return versionOf(heading) > 0 && documentOf(spec).headings.some(({ text }) => versionOf(text) < versionOf(heading));
}

const RETIRED_STATUS =
  /^\W*(?:superseded|deprecated|rejected|obsolete|withdrawn|replaced|retired|cancell?ed|won'?t do|廃止|却下|置き?換え?済)/i;

/** A status that retires a whole spec. One that says "in part" does not. */
export function retiringStatusOf(spec: Spec, { statusSection, succession }: Conventions): string | undefined {
  const labelled = documentOf(spec)
    .lines.slice(0, 30)
    .join("\n")
    .match(/^[\s*_>]*(?:status|ステータス)[*_]*[:：][*_\s]*(.+)/im)?.[1];
  const successor = succession.replacedBy.map((key) => scalarOf(spec.meta[key])).find(Boolean);
  const status = spec.style?.whole?.status || statusOf(spec, statusSection) || labelled || "";
  if (/partial|in part|一部/i.test(status)) return undefined;
  return successor ? `superseded by ${successor}` : RETIRED_STATUS.test(status) ? status : undefined;
}

export function markOf({ spec, block }: Requirement): Mark | undefined {
  const { lines, title } = documentOf(spec);
  const line = (lines[block.start] ?? "").replace(/`[^`]*`/g, "x").slice(0, 2000);
  const headings = placesAround(spec, block).filter(({ kind, start }) => kind === "heading" && start !== title?.start);
  const names = headings.map(({ words }) => words.replace(/^[\d.]+ /, ""));
  if (STRUCK.test(line)) return { state: "retired", why: "it is struck out" };
  const marked = [line, ...headings.map(({ start }) => lines[start] as string)];
  const [retired, deferred] = [retiredMark, deferredMark].map((find) => marked.map(find).find(Boolean));
  const gone = names.find((name) => RETIRED_HEADING.test(name));
  const later = names.find((name) => DEFERRED_HEADING.test(name) || isLaterVersion(name, spec));
  if (retired || gone)
    return { state: "retired", why: retired ? `it is marked as ${retired}` : `it is under "${gone}"` };
  if (deferred || later)
    return { state: "planned", why: deferred ? `it is marked as ${deferred}` : `it is under "${later}"` };
  return undefined;
}
