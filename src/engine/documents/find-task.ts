import { countWhile, highest, memoized } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { foldName, slugKey } from "../../core/base/names.js";
import { didYouMean, listOf } from "../../core/base/near-match.js";
import { escapePattern } from "../../core/base/text.js";
import { documentOf } from "./document.js";
import type { Place } from "./places.js";
import { namesOf, placesOf, wordsOf } from "./places.js";
import type { Spec } from "./spec.js";
import type { Task, TaskForms } from "./tasks.js";
import { authorityOf, taskAt } from "./tasks.js";

interface Candidate {
  readonly spec: Spec;
  readonly place: Place;
  readonly names: readonly string[];
}

const candidatesIn = (spec: Spec): Candidate[] =>
  placesOf(spec).map((place) => ({ spec, place, names: namesOf(place).map(foldName) }));

/** `T003` starts "T003: Add", and `17` starts "17. Add". Neither starts "T0031" or "17.3". */
function startsWithWords(words: string, wanted: string): boolean {
  const rest = words.slice(wanted.length);
  return words.startsWith(wanted) && !(/[a-z0-9]$/.test(wanted) && /^(?:[a-z0-9]|\.\d)/.test(rest));
}

/** Spaces and hyphens count only between digits. */
const closedUp = (text: string) => text.replace(/(?<!\d)[\s-]+|[\s-]+(?!\d)/g, "");

/** By a slug, or whatever the spaces: `error-handling` and `要件3`. */
function loosely(candidates: readonly Candidate[], key: string): Candidate[] {
  const start = new RegExp(`^${[...closedUp(key)].map(escapePattern).join("[\\s-]*")}(?![a-z0-9]|\\.\\d)`, "u");
  // A slug has no dots, but `21` must not find task 2.1.
  const isSlug = (name: string) => /\p{L}/u.test(key) && slugKey(name) === slugKey(key);
  return candidates.filter(({ names }) => names.some((name) => start.test(name) || isSlug(name)));
}

/** Of the places that start with the key, those that define it and do not only mention it ("T003 blocks T007"). */
function bestOf(candidates: readonly Candidate[], key: string, forms: TaskForms): Candidate[] {
  const plainly = candidates.filter(({ names }) => names.some((name) => startsWithWords(name, key)));
  const starting = plainly.length > 0 ? plainly : loosely(candidates, key);
  const defining = highest(starting.slice(0, 200), ({ spec, place }) => authorityOf(spec, place, forms));
  const exact = defining.filter(({ names }) => names.includes(key));
  const best = exact.length > 0 ? exact : defining;
  // A task that has a section of its own may also stand in a checklist.
  const isTwice = best.length === 2 && new Set(best.map(({ place }) => place.kind)).size === 2;
  const isOneTask = best.every(({ spec, place }) => spec === best[0]?.spec && forms.taskLabel.test(place.label));
  return isTwice && isOneTask ? highest(best, ({ place }) => place.end - place.start) : best;
}

/** A line that would be the task if Markdown read it as its author meant. */
function lookalike(specs: readonly Spec[], key: string): string | undefined {
  const starts = (row: string) => key !== "" && startsWithWords(foldName(wordsOf(row)), key);
  const row = specs.flatMap((spec) => documentOf(spec).lines).find(starts);
  const rule = 'A plain space must follow its "-" or "#", and it must not be in a code block.';
  return row && `The line ${listOf([row])} is neither, to Markdown. ${rule}`;
}

function notFound(specs: readonly Spec[], candidates: readonly Candidate[], wanted: string, key: string) {
  const where = specs.length > 3 ? `${specs.length} specs` : specs.map(({ file }) => file).join(", ");
  const count = key.split(" ").length;
  const openings = candidates.map(({ place }) =>
    (namesOf(place)[0] as string)
      .split(" ", count)
      .join(" ")
      .replace(/[.:,]$/, ""),
  );
  const headline = `no heading or list item in ${where} starts with "${wanted}"`;
  return new IoriPromptError("SEED_NOT_FOUND", lines(headline, lookalike(specs, key) ?? didYouMean(key, openings)));
}

/** The one place of these specs that starts with `wanted`, or that is at a line such as `L42`. */
export function findTask(specs: readonly Spec[], wanted: string, forms: TaskForms): Task {
  const candidates = specs.flatMap(candidatesIn);
  const key = foldName(wordsOf(wanted));
  const named = key === "" ? [] : bestOf(candidates, key, forms);
  const atLine = () =>
    candidates.filter(({ place }) => specs.length === 1 && key === `l${place.start + 1}`).slice(0, 1);
  const [found, ...others] = named.length > 0 ? named : atLine();
  if (!found) throw notFound(specs, candidates, wanted, key);
  if (others.length === 0) return taskAt(found.spec, found.place, forms);
  const choices = [found, ...others]
    .slice(0, 12)
    .map(({ spec, place }) => `#L${place.start + 1}  ${spec.file}#${namesOf(place)[0]}`);
  const headline = `"${wanted}" starts ${others.length + 1} places. Add words, or give the line, to pick one:`;
  throw new IoriPromptError("SEED_AMBIGUOUS", lines(headline, ...choices));
}

/** Gives, for a place of a spec, the shortest of its label, its first words and its line that `findTask` finds it by. */
export function taskNamer(spec: Spec, forms: TaskForms): (place: Place) => string {
  const named = candidatesIn(spec)
    .flatMap((candidate, order) => candidate.names.map((name) => ({ name, candidate, order })))
    .sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
  // Only the names that start with a key are looked at, and each key once, so that a long list takes no longer per task.
  const placeFor = memoized(Number.POSITIVE_INFINITY, (key): readonly Place[] => {
    const [first, end] = [key, `${key}\uffff`].map((bound) => countWhile(named, ({ name }) => name < bound));
    const starting = named.slice(first, end).sort((a, b) => a.order - b.order);
    const found = bestOf([...new Set(starting.map(({ candidate }) => candidate))], key, forms);
    return found.map(({ place }) => place);
  });
  return (place) => {
    // Some clients part seeds at commas, and a shell reads quotes.
    const opening = (place.typed.split(/[,、#'"$\\]/, 1)[0] as string).split(" ", 4).join(" ").slice(0, 40).trim();
    const findsIt = (name: string) => {
      const key = foldName(wordsOf(name));
      const found = key === "" ? [] : placeFor(key);
      return found.length === 1 && found[0] === place;
    };
    return [place.label || place.number, opening].find(findsIt) ?? `L${place.start + 1}`;
  };
}
