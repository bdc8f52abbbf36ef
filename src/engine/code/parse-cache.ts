// What is parsed from a source file takes many times the memory of its bytes. It is kept with the file, until a long run
// that goes through the whole project lets go of it.
import { remember } from "../../core/base/data.js";

/** `releaseParses` does nothing until this many results are kept. */
const MOST_KEPT = 2000;

const caches: { map: WeakMap<object, unknown> }[] = [];
let kept = 0;

/** Gives a function that parses a file once for each key. */
export function parseCache<Value>(): (key: object, parse: () => Value) => Value {
  const cache = { map: new WeakMap<object, unknown>() };
  caches.push(cache);
  return (key, parse) =>
    remember(cache.map, key, () => {
      kept++;
      return parse();
    }) as Value;
}

/** Call it only between pieces of work, because a later parse of the same file gives other objects. */
export function releaseParses(): void {
  if (kept < MOST_KEPT) return;
  kept = 0;
  for (const cache of caches) cache.map = new WeakMap();
}
