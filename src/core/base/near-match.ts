import leven from "leven";

/** Quoted and joined, and cut short after `most`. */
export function listOf(names: readonly string[], most = 12): string {
  const shown = names.slice(0, most).map((name) => JSON.stringify(name.length > 200 ? `${name.slice(0, 200)}…` : name));
  return shown.join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** `Did you mean "x"?` with the nearest candidates: a typing slip away, or holding the word. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  // NFKC, for what a Japanese keyboard types in full width.
  const typed = word.normalize("NFKC").toLowerCase();
  const reach = Math.min(Math.max(Math.ceil(typed.length / 3), 1), 6);
  const near = [...new Set(candidates)]
    .map((name) => {
      const known = name.toLowerCase();
      const distance = leven(typed, known, { maxDistance: reach + 1 });
      return { name, distance: typed.length > 2 && known.includes(typed) ? Math.min(distance, reach) : distance };
    })
    .filter(({ distance }) => distance <= reach)
    .sort((a, b) => a.distance - b.distance);
  const best = near.filter(({ distance }) => distance === near[0]?.distance).slice(0, 5);
  return best.length > 0 ? `Did you mean ${best.map(({ name }) => JSON.stringify(name)).join(" or ")}?` : undefined;
}

/** The near match, or else all that there is. */
export function suggest(word: string, candidates: Iterable<string>): string {
  const names = [...new Set(candidates)];
  return didYouMean(word, names) ?? (names.length > 0 ? `Known: ${listOf(names, 20)}.` : "There are none.");
}
