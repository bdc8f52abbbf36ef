// The requirements that a spec defines, in any style, and the keys by which other text may cite them.

import { holds, overlaps } from "../../core/base/blocks.js";
import { groupBy, highest } from "../../core/base/data.js";
import { idKey, nameOf, slugKey, stemOf } from "../../core/base/names.js";
import { criteriaOf } from "../documents/definitions.js";
import { documentOf } from "../documents/document.js";
import { scalarOf } from "../documents/front-matter.js";
import { titleOf } from "../documents/identity.js";
import { ownPlacesOf } from "../documents/own-ids.js";
import { firstLineOf, type Place, placeOfText, placesOf } from "../documents/places.js";
import { ruleIdOf } from "../documents/rule-id.js";
import type { Spec } from "../documents/spec.js";
import { authorityOf, placesAround } from "../documents/tasks.js";
import type { Conventions } from "../toolkits/merge.js";
import { listedIn, requirementSections } from "./listed-requirements.js";

export interface Requirement {
  /** As people call it: `FR-003`, `1.2`, `US1`, `AC 2` or its name. */
  readonly id: string;
  /** It has an ID, is a numbered criterion or a story, has a number within its own file, has a name, or is only listed. */
  readonly kind: "listed" | "id" | "criterion" | "story" | "local" | "named";
  readonly spec: Spec;
  readonly block: Place;
  /** Its first line. */
  readonly text: string;

  /** Other places of its file that give the same ID to other words. */
  readonly twins?: readonly Place[];
  /** A reference with one of these keys may mean it. The first is its own, and a later one is of what it is a part of. */
  readonly keys: readonly string[];
}

export const plainNumber = (number: string) => number.replace(/(?<![\d])0+(?=\d)/g, "");

type Found = Omit<Requirement, "spec" | "text" | "block"> & { readonly place: Place };

/** A section such as "Requirement 2" or "User Story 1", or the numbered criteria in it. */
function numbered(spec: Spec, { numbered: forms }: Conventions): Found[] {
  const places = placesOf(spec);
  return forms.flatMap(({ label, home, isLocal, requirement: word, byCriteria }) =>
    word === undefined
      ? []
      : places.flatMap((place): Found[] => {
          if (place.kind !== "heading" && !(place.kind === "line" && place.isBold)) return [];
          if (isLocal) {
            const isOwn =
              place.kind === "heading" &&
              home?.test(place.words) &&
              !places.some((outer) => outer !== place && holds(outer, place) && numberIn(outer) !== undefined);
            return isOwn
              ? criteriaOf(spec, place).map(({ number, place }) => ({
                  id: `${word} ${number}`,
                  kind: "local",
                  place,
                  keys: [word + number],
                }))
              : [];
          }
          const isBare = place.kind === "heading" && home?.test(stemOf(spec.file));
          const rest = label.test(place.words) ? place.words.replace(label, "") : isBare ? place.words : "";
          const number = plainNumber(/^[\s#-]*(\d+(?:\.\d+)*)(?![a-z\d])/i.exec(rest)?.[1] ?? "");
          if (number === "") return [];
          const own = `${word}${number}`;
          const criteria = criteriaOf(spec, place).map((each) => ({ ...each, number: `${number}.${each.number}` }));
          if (byCriteria && criteria.length > 0)
            return criteria.map((each) => ({
              id: each.number,
              kind: "criterion",
              place: each.place,
              keys: [`${word}${each.number}`, own],
            }));
          const keys = [own, ...criteria.map((each) => `${word}${each.number}`)];
          return label.test(place.words)
            ? [{ id: byCriteria ? number : own, kind: byCriteria ? "criterion" : "story", place, keys }]
            : [];
        }),
  );

  /** Criteria under such a heading are its own, and not the file's. */
  function numberIn({ words, start }: Place) {
    const isTitle = start === documentOf(spec).title?.start;
    return isTitle ? undefined : /^(?:requirement|要件|user story|story|task|タスク)\s*[:\d]/i.exec(words)?.[0];
  }
}

function named(spec: Spec, { requirementName }: Conventions): Found[] {
  return placesOf(spec).flatMap((place) => {
    const name = place.kind === "heading" && requirementName.exec(place.words)?.[1];
    return name ? { id: name, kind: "named" as const, place, keys: [`#${slugKey(name)}`] } : [];
  });
}

/** A place that starts with an ID. Where several start with the same, the best-made one defines it. */
function labelled(spec: Spec, conventions: Conventions, isOfRequirements: boolean): Found[] {
  const { requirementLabel, taskLabel } = conventions;
  const hasId = ({ label, kind }: Place) =>
    requirementLabel.test(label)
      ? isOfRequirements || kind === "heading"
      : isOfRequirements &&
        /^[A-Z][A-Z\d_-]*[-_]\d/.test(label) &&
        !taskLabel.test(label) &&
        !/^(?:US|AC|UTF|SHA|ISO|RFC|ADR|HTTP)-|^T\d/.test(label);
  return [...groupBy(placesOf(spec).filter(hasId), ({ label }) => [idKey(label)])].map(([key, alike]) => {
    const [place, ...others] = highest(alike, (each) => authorityOf(spec, each, conventions)) as [Place, ...Place[]];
    const parentOf = (each: Place) => placesAround(spec, each).at(-1)?.start;
    const isTwin = (other: Place) =>
      other.kind === place.kind &&
      other.kind !== "row" &&
      other.words !== place.words &&
      (other.isBold || other.kind === "heading" || parentOf(other) === parentOf(place));
    return { id: place.label, kind: "id", place, keys: [key], twins: others.filter(isTwin) };
  });
}

/** The team's own forms of ID that a file may define. */
export const idsDefinedIn = ({ file }: Spec, { freeIds, kits }: Conventions): RegExp[] => [
  ...freeIds,
  ...kits.flatMap(({ ids, toolkit, hasRequirements, owns }) =>
    (toolkit.requirements?.files ? hasRequirements : owns)(file) ? ids : [],
  ),
];

function withIds(spec: Spec, conventions: Conventions, isOfRequirements: boolean): Found[] {
  const ids = idsDefinedIn(spec, conventions);
  const own = ids.length > 0 ? ownPlacesOf(spec, ids).filter(({ isTag }) => !isTag) : [];
  const byId: Found[] = [
    ...labelled(spec, conventions, isOfRequirements).filter(
      ({ place }) => !own.some(({ start }) => start === place.start),
    ),
    ...own.map((place) => ({ id: place.label, kind: "id" as const, place, keys: [idKey(place.label)] })),
  ];
  const taken = new Set(byId.map(({ place }) => place));
  const isInReport = ({ place }: Found) =>
    placesAround(spec, place).some(
      ({ kind, words }) =>
        kind === "heading" &&
        /^qa_|_(?:validation|verification)$/.test(ruleIdOf(words)) &&
        conventions.criteriaHeadings.test(ruleIdOf(words)),
    );
  const others = [...numbered(spec, conventions), ...named(spec, conventions)].filter(
    (each) => !taken.has(each.place) && (each.kind === "local" ? !isInReport(each) : isOfRequirements),
  );
  return [...byId, ...others];
}

/** The requirements of the sections that a toolkit names. One that has an ID there keeps it, and the others are named by their place. */
function inSections(
  spec: Spec,
  sections: readonly Place[],
  found: readonly Found[],
  conventions: Conventions,
): Found[] {
  return sections.flatMap((section) => {
    const own = found.filter(({ kind, place }) => kind !== "local" && holds(section, place));
    const local = conventions.numbered.find(({ isLocal, home }) => isLocal && home?.test(section.words))?.requirement;
    const places = listedIn(spec, section).filter((place) => !own.some((each) => overlaps(each.place, place)));
    const numbers = places.map(({ number, words }) => number || (/^(?:AC ?-?#?)?(\d+)\b/.exec(words)?.[1] ?? ""));
    const isNumbered = new Set(numbers.filter(Boolean)).size === places.length;
    const listed = places.map((place, at): Found => {
      const id = `${nameOf(spec.file)}#L${place.start + 1}`;
      // Tasks cite a story's criteria by their order, even where those have no numbers.
      if (!local) return { id, kind: "listed", place, keys: [`@${place.start}`] };
      const number = isNumbered ? numbers[at] : at + 1;
      return {
        id: isNumbered ? `${local} ${number}` : id,
        kind: isNumbered ? "local" : "listed",
        place,
        keys: [`${local}${number}`],
      };
    });
    return [...own, ...listed];
  });
}

/** In the order of the file. `isOfRequirements` says that the file has that role. */
export function readRequirements(spec: Spec, conventions: Conventions, isOfRequirements: boolean): Requirement[] {
  const sections = requirementSections(spec, conventions);
  const all = withIds(spec, conventions, isOfRequirements);
  const found = sections.length > 0 ? inSections(spec, sections, all, conventions) : all;
  const rows = [...new Map(found.map((each) => [each.place, each])).values()]
    .sort((a, b) => a.place.start - b.place.start)
    .map(({ place, ...rest }) => ({ ...rest, spec, block: place, text: firstLineOf(spec, place) }));
  // A file may be one requirement, under the ID of its front matter.
  const id = scalarOf(spec.meta.id) || stemOf(spec.file);
  if (!isOfRequirements || !conventions.requirementLabel.test(id)) return rows;
  const block = placeOfText("given", { start: 0, end: documentOf(spec).lines.length }, id);
  return [
    { id, kind: "id", spec, block, text: titleOf(spec), keys: [idKey(id)] },
    ...rows.filter(({ kind, keys }) => kind !== "local" && keys[0] !== idKey(id)),
  ];
}
