// The overrides that authors wrote into their specs, such as "Supersedes 001-pond FR-001" or "Amended by FR-012".
import { hasLine } from "../../core/base/blocks.js";
import { groupBy, highest } from "../../core/base/data.js";
import { firstNumber } from "../../core/base/names.js";
import { clipped, oneLine } from "../../core/base/text.js";
import { documentOf } from "../documents/document.js";
import { placeOfText } from "../documents/places.js";
import type { Spec } from "../documents/spec.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { mayDefineRequirements, requirementsIn, requirementsOf } from "../requirements/requirement-index.js";
import { mentionsIn } from "../requirements/requirement-mentions.js";
import { featureName, featureOf } from "../tree/features.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import type { Override } from "./result.js";

/** An override, with the requirements themselves. */
export interface FoundOverride extends Omit<Override, "later" | "earlier"> {
  readonly later: Requirement;
  readonly earlier: Requirement;
}

const VERB =
  /\b(?:(?:superseded|replaced|overridden|amended)(?: in part| partially)? by|supersedes|replaces|overrides|amends)\b|置換対象/i;
/** What may follow the verb: IDs, the names of features, and the small words between them. Anything else ends the list. */
const NAMES =
  /^(?:[\s*_`:：|(),、/#[\]§]|'s\b|[\w./-]*\d(?:[\w./-]*\w)?|[a-z]+(?:[-_/][\w.]+)+|(?:and|the|of|in|from|part|partial(?:ly)?|feature|spec|requirements?|req)\b)+/i;
const HAS_OVERRIDE = /(?:upersede|UPERSEDE|eplace|verrid|mend)(?:[sdSD]|e[sd]|den)\b.{0,80}(?:[A-Z]-?\d|equirement \d)/;

/** The requirements that some names mean. An ID is of the feature that is named with it, or of its own, or the only one. */
function namedIn(snapshot: Snapshot, names: string, from: Spec, self: Requirement | undefined): Requirement[] {
  const words = new Set(
    names
      .replace(/\b[A-Z]+(?:-[A-Z]+)*-\d[\w.-]*|(?:requirements?|req) [\d.]+/gi, " ")
      .toLowerCase()
      .match(/[\w-]+/g),
  );
  const isNamed = ({ spec }: Requirement) => {
    const name = featureName(featureOf(snapshot, spec).path).toLowerCase();
    return (
      words.has(name) ||
      names.toLowerCase().includes(name.replace(/^[a-z]*$/, "\0")) ||
      [...words].some((word) => /^\d+$/.test(word) && firstNumber(word) === firstNumber(name))
    );
  };
  const namesFeature = requirementsOf(snapshot).some(isNamed);
  return mentionsIn(names, /^/g, snapshot.settings.conventions).flatMap(({ keys: [key = ""] }) => {
    const all = requirementsOf(snapshot).filter(
      (each) => each !== self && each.keys.includes(key) && (!namesFeature || isNamed(each)),
    );
    const near = highest(all, ({ spec }) => Number(spec === from));
    return groupBy(near, ({ spec }) => [spec]).size === 1 ? near : [];
  });
}

function writtenIn(snapshot: Snapshot, spec: Spec): FoundOverride[] {
  const { lines, paragraphs, headings } = documentOf(spec);
  return lines.flatMap((row, at) => {
    const verb = VERB.exec(row.slice(0, 2000));
    const isExample = () => /^\s*>|\b(?:not|never|if|when|e\.g\.)\W+(?:\w+\W+){0,2}$/i.test(row.slice(0, verb?.index));
    if (!verb || isExample()) return [];
    const names = NAMES.exec(row.slice(verb.index + verb[0].length, 2000))?.[0] ?? "";
    const own = requirementsIn(snapshot, spec).findLast(({ block }) => hasLine(block, at + 1));
    const isPassive = / by$/i.test(verb[0]);
    // In "FR-051 is superseded by FR-103", the sentence has its own subject.
    const subject = /((?:[\w./-]*\d[\w./-]*\W+){1,3})(?:is|are|was)(?: \w+ly| now)? $/.exec(
      row.slice(0, verb.index),
    )?.[1];
    const block = placeOfText("line", { start: at, end: at + 1 }, row);
    const isProse = [...paragraphs, ...headings].some((each) => hasLine(each, at + 1)) || /^\s*[-*|]/.test(row);
    // A label in a spec's header speaks for the whole later feature.
    const label: Requirement[] =
      isPassive || !isProse
        ? []
        : [{ id: featureName(featureOf(snapshot, spec).path), kind: "listed", spec, block, text: row, keys: [] }];
    const subjects = subject ? namedIn(snapshot, subject, spec, undefined) : own ? [own] : label;
    const extent =
      /amend/i.test(verb[0]) ||
      /\bpart(?:ial(?:ly)?)?\b|一部/i.test(
        row.slice(Math.max(verb.index - 12, 0), verb.index + verb[0].length + names.length),
      )
        ? "part"
        : "whole";
    const why = clipped(oneLine(`${verb[0]}${names}`.replaceAll("*", "")), 160);
    return subjects.flatMap((first) =>
      namedIn(snapshot, names, spec, first).map((other): FoundOverride => {
        const [later, earlier] = isPassive ? [other, first] : [first, other];
        return { later, earlier, extent, why, by: "spec" };
      }),
    );
  });
}

export const writtenOverridesOf = perSnapshot((snapshot): readonly FoundOverride[] =>
  snapshot.specs
    .filter((spec) => HAS_OVERRIDE.test(spec.bytes.toString("latin1")) || spec.bytes.includes("置換対象"))
    .filter((spec) => mayDefineRequirements(snapshot, spec) && requirementsIn(snapshot, spec).length > 0)
    .flatMap((spec) => writtenIn(snapshot, spec)),
);
