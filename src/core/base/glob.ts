import picomatch from "picomatch/posix.js";
import { highest, lazily, memoized, remember, toList } from "./data.js";
import { enforce } from "./limits.js";
import { folderOf, nameOf } from "./names.js";
import { escapePattern } from "./text.js";

const NEGATED = /^!(?!\()(?=.)/;
const PLAIN = /^[\w\u0080-\uffff-][\w./\u0080-\uffff-]*$/;

export const checkGlob = (glob: string): void => enforce("glob", glob.length, `the glob ${glob.slice(0, 40)}…`);

/** A run of plain characters, a choice among such runs, or all from the first other bracket to the last. */
const PART = /([\w.\u0080-\uffff-]+)|\{([\w.\u0080-\uffff-]+(?:,[\w.\u0080-\uffff-]+)+)\}|[[({](?:.*[\])}]|.*)/gs;

/** Some texts, one of which each match of a glob has. Where none is plain to see, that is the empty text. */
function signsOf(glob: string): string[] {
  const parts = /[|\\!"]|\.\.|^\.\//.test(glob) ? [] : [...glob.matchAll(PART)];
  const choices = parts.map(([, run, choice]) => (run ?? choice ?? "").split(","));
  return highest(choices, (signs) => Math.min(...signs.map(({ length }) => length)))[0] ?? [""];
}

/** Each matches itself, even `[id].md`. A pattern is slow to make, so that waits for a text which has one of its signs. */
function anyOf(globs: readonly string[]): (text: string) => boolean {
  for (const glob of globs) checkGlob(glob);
  const names = new Set(globs);
  const wild = lazily(() =>
    globs
      .filter((glob) => !PLAIN.test(glob))
      .map((glob) => ({ signs: signsOf(glob), pattern: lazily(() => picomatch.makeRe(glob, { dot: true })) })),
  );
  return (text) =>
    names.has(text) ||
    wild().some(({ signs, pattern }) => signs.some((sign) => text.includes(sign)) && pattern().test(text));
}

/** True for text that any of the globs matches. A glob that starts with `!` takes matches away. */
export function globMatcher(globs: string | readonly string[] | null | undefined): (text: string) => boolean {
  const ignored = toList(globs).flatMap((glob) => (NEGATED.test(glob) ? glob.slice(1) : []));
  const wanted = toList(globs).filter((glob) => !NEGATED.test(glob));
  const [isWanted, isIgnored] = [anyOf(wanted.length === 0 && ignored.length > 0 ? ["**"] : wanted), anyOf(ignored)];
  return (text) => text !== "" && isWanted(text) && !isIgnored(text);
}

const pathMatchers = new WeakMap<readonly string[], (file: string) => boolean>();

/** True for a file that a glob matches, or that is below a folder which one does. One with no `/` matches at any depth. */
export function pathMatcher(globs: readonly string[]): (file: string) => boolean {
  if (globs.length === 0) return () => false;
  return remember(pathMatchers, globs, () => {
    const plain = globs.map((glob) => glob.toLowerCase().replace(/\/$/, ""));
    const matchesName = globMatcher(plain.filter((glob) => !glob.includes("/")));
    const matchesPath = globMatcher(plain.flatMap((glob) => (glob.includes("/") ? glob.replace(/^\.?\//, "") : [])));
    const matches = (path: string) => matchesName(nameOf(path)) || matchesPath(path);
    const folders = new Map<string, boolean>([["", false]]);
    const inFolder = (folder: string): boolean =>
      remember(folders, folder, () => matches(folder) || inFolder(folderOf(folder)));
    const isMatch = memoized(200_000, (path) => inFolder(folderOf(path)) || matches(path));
    // One look at the whole path spares most files the rest.
    const anySign = lazily(() => new RegExp(plain.flatMap(signsOf).map(escapePattern).join("|")));
    return (file) => {
      const path = file.toLowerCase();
      return anySign().test(path) && isMatch(path);
    };
  });
}
