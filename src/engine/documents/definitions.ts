import { holds } from "../../core/base/blocks.js";
import { groupBy, highest, memoized, remember, toList } from "../../core/base/data.js";
import { idKey, slugKey, stemOf } from "../../core/base/names.js";
import { escapePattern } from "../../core/base/text.js";
import { ownPlacesOf } from "./own-ids.js";
import type { Place } from "./places.js";
import { namesOf, placesOf } from "./places.js";
import { isOwnId, type NumberedForm, type Reference, type ReferenceForms } from "./references.js";
import type { Spec } from "./spec.js";
import type { TaskForms } from "./tasks.js";
import { authorityOf, numberOf, placesWithin } from "./tasks.js";

const numberPattern = memoized(
  1000,
  (number) => new RegExp(String.raw`^[\s#:-]*0*${escapePattern(number)}(?![a-z\d]|\.\d)`, "i"),
);
const startsWithNumber = (text: string, number: string) => numberPattern(number).test(text);

/** The criteria of a place, each with its own last number. Where it has several lists, they are the last. */
export function criteriaOf(spec: Spec, outer: Place): { number: string; place: Place }[] {
  const inner = placesWithin(spec, outer);
  const start = `${numberOf(outer) || /\d+/.exec(outer.words)?.[0]}.`;
  const labelled = inner.filter(({ label }) => label.startsWith(start));
  if (labelled.some(({ kind }) => kind !== "heading"))
    return labelled
      .filter(({ kind }) => kind !== "heading")
      .map((place) => ({ number: place.label.slice(start.length), place }));
  const numbered = inner.filter(({ kind, number }) => kind === "item" && number !== "");
  const items = numbered.filter((item) => !numbered.some((other) => other.start < item.start && holds(other, item)));
  // A list that is written "1. 1. 1." is still read as 1, 2, 3.
  if (items.every(({ number }) => number === items[0]?.number) && items.length > 1)
    return items.map((place, at) => ({ number: `${at + 1}`, place }));
  const last = items.slice(
    Math.max(
      items.findLastIndex(({ number }) => number === "1"),
      0,
    ),
  );
  const isSound = new Set(last.map(({ number }) => number)).size === last.length;
  return last.map((place, at) => ({ number: isSound ? place.number : `${at + 1}`, place }));
}

function withNumber(spec: Spec, number: string, form: NumberedForm | undefined): readonly Place[] {
  const places = placesOf(spec);
  const labelled = places.filter(({ words, box }) => {
    const label = form && !(box && form.home) && form.label.exec(words);
    return label && startsWithNumber(words.slice(label[0].length), number);
  });
  if (labelled.length > 0) return labelled;

  const isHome = !form || form.home?.test(stemOf(spec.file));
  const homes = places.filter(({ kind, words }) => kind !== "item" && form?.home?.test(words));
  const isAtHome = (place: Place) => isHome || homes.some((home) => home !== place && holds(home, place));
  const bare = places.filter((place) => startsWithNumber(place.words, number) && isAtHome(place));
  if (bare.length > 0) return bare;

  const cut = number.lastIndexOf(".");
  const outers = cut > 0 ? withNumber(spec, number.slice(0, cut), form) : form?.isLocal ? homes : [];
  const criteria = outers.flatMap((outer) => criteriaOf(spec, outer));
  return toList(criteria.find((each) => each.number === number.slice(cut + 1))?.place);
}

function withAnchor(spec: Spec, anchor: string, mayBeStart: boolean): readonly Place[] {
  const key = slugKey(anchor);
  const places =
    key === "" ? [] : placesOf(spec).filter(({ kind, isBold }) => kind === "heading" || (isBold && mayBeStart));
  const exact = places.filter((place) => namesOf(place).some((name) => slugKey(name) === key));
  if (exact.length > 0 || !mayBeStart) return exact;
  const starts = (name: string) =>
    slugKey(name).startsWith(key) && !(/\d$/.test(key) && /^\d/.test(slugKey(name).slice(key.length)));
  return places.filter((place) => namesOf(place).some(starts));
}

const byLabel = new WeakMap<readonly Place[], Map<string, Place[]>>();

function withId(spec: Spec, id: string): readonly Place[] {
  const places = placesOf(spec);
  const byId = remember(byLabel, places, () => groupBy(places, ({ label }) => (label ? [idKey(label)] : [])));
  // `FR-011-203` is one ID where it is defined so. Else its last number is an aside, or the end of a range.
  return byId.get(idKey(id)) ?? byId.get(idKey(id.replace(/(?<=\d)(?:-\d+)+$/, ""))) ?? [];
}

/** The place in a spec that defines what a reference names. */
export function definitionIn(
  spec: Spec,
  reference: Reference,
  forms: TaskForms & Pick<ReferenceForms, "ids">,
): Place | undefined {
  const { id, anchor, number, form, target } = reference;
  if (id && isOwnId(id, forms))
    return spec.bytes.includes(id.slice(-3))
      ? ownPlacesOf(spec, forms.ids).find(({ label }) => label === id)
      : undefined;
  const places = id
    ? withId(spec, id)
    : anchor !== undefined
      ? withAnchor(spec, anchor, target !== undefined)
      : withNumber(spec, number ?? "", form);
  return highest(places.slice(0, 50), (place) => authorityOf(spec, place, forms))[0];
}
