import { groupBy, highest, memoized, remember, toList } from "../../core/base/data.js";
import { idKey, slugKey, stemOf } from "../../core/base/names.js";
import { escapePattern } from "../../core/base/text.js";
import { holds } from "./document.js";
import { ownPlacesOf } from "./own-ids.js";
import type { Place } from "./places.js";
import { namesOf, placesOf } from "./places.js";
import { isOwnId, type NumberedForm, type Reference, type ReferenceForms } from "./references.js";
import type { Spec } from "./spec.js";
import type { TaskForms } from "./tasks.js";
import { authorityOf, numberOf } from "./tasks.js";

const numberPattern = memoized(
  1000,
  (number) => new RegExp(String.raw`^[\s#:-]*0*${escapePattern(number)}(?![a-z\d]|\.\d)`, "i"),
);
const startsWithNumber = (text: string, number: string) => numberPattern(number).test(text);

const innerOf = (spec: Spec, outer: Place) =>
  placesOf(spec).filter((place) => place.start > outer.start && place.start < outer.end);

function outermostItems(inner: readonly Place[]): Place[] {
  const items = inner.filter(({ kind, number }) => kind === "item" && number !== "");
  return items.filter((item) => !items.some((other) => other.start < item.start && holds(other, item)));
}

/** The numbered criteria of a place. Where it has several lists, they are the last. */
export function itemsOf(spec: Spec, outer: Place): Place[] {
  const inner = innerOf(spec, outer);
  const number = numberOf(outer) || /\d+/.exec(outer.words)?.[0];
  const labelled = inner.filter(({ label, kind }) => kind !== "heading" && label.startsWith(`${number}.`));
  const items = outermostItems(inner);
  const isCounted = items.some((item) => item.number !== items[0]?.number);
  return labelled.length > 0
    ? labelled
    : items.slice(
        isCounted
          ? Math.max(
              items.findLastIndex((item) => item.number === "1"),
              0,
            )
          : 0,
      );
}

/** The numbered item of a place. Where it has several lists, the criteria are the last that has the number. */
function itemOf(spec: Spec, outer: Place, number: string): Place | undefined {
  const inner = innerOf(spec, outer);
  const whole = `${numberOf(outer) || /\d+/.exec(outer.words)?.[0]}.${number}`;
  const outermost = outermostItems(inner);
  // A list that is written "1. 1. 1." is still read as 1, 2, 3.
  const isCounted = outermost.some((item) => item.number !== outermost[0]?.number);
  return (
    inner.find(({ label }) => label === whole) ??
    (isCounted ? outermost.findLast((item) => item.number === number) : undefined) ??
    outermost[Number(number) - 1]
  );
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
  return toList(outers.map((outer) => itemOf(spec, outer, number.slice(cut + 1))).find(Boolean));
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
