import picomatch from "picomatch/posix.js";
import { highest, lazily, memoized, remember, toList } from "./data.js";
import { enforce } from "./limits.js";
import { folderOf, nameOf } from "./names.js";
import { escapePattern } from "./text.js";

const NEGATED = /^!(?!\()(?=.)/;
const PLAIN = /^[\w\u0080-\uffff-]*$/;

export const checkGlob = (glob: string): void => enforce("glob", glob.length, `the glob ${glob.slice(0, 40)}…`);

/** The longest run of letters that each match of a glob has. It is empty where that is not plain to see. */
function signOf(glob: string): string {
  const runs = /[|\\!"]/.test(glob)
    ? []
    : glob.replace(/[[({](?:.*[\])}]|.*)|(?<![^/])\.+(?![^/])/gs, "*").match(/[\w.\u0080-\uffff-]+/g);
  return highest(runs ?? [], ({ length }) => length)[0] ?? "";
}

/** Each matches itself, even `[id].md`. A pattern is slow to make, so that waits for a text which has its sign. */
function anyOf(globs: readonly string[]): (text: string) => boolean {
  for (const glob of globs) checkGlob(glob);
  const names = new Set(globs);
  const wild = lazily(() =>
    globs
      .filter((glob) => !PLAIN.test(glob))
      .map((glob) => ({ sign: signOf(glob), pattern: lazily(() => picomatch.makeRe(glob, { dot: true })) })),
  );
  const anySign = lazily(
    () =>
      new RegExp(
        wild()
          .map(({ sign }) => escapePattern(sign))
          .join("|") || (wild().length > 0 ? "" : "(?!)"),
      ),
  );
  return (text) =>
    names.has(text) ||
    (anySign().test(text) && wild().some(({ sign, pattern }) => text.includes(sign) && pattern().test(text)));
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
    return memoized(200_000, (file) => inFolder(folderOf(file.toLowerCase())) || matches(file.toLowerCase()));
  });
}
