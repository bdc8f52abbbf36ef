import { globPattern } from "#precomputed/base/glob-pattern.js";
import { memoized, remember, toList } from "./data.js";
import { enforce } from "./limits.js";
import { folderOf, nameOf } from "./names.js";

const NEGATED = /^!(?!\()(?=.)/;
const PLAIN_NAME = /^[\w\u0080-\uffff-]+$/;

export const checkGlob = (glob: string): void => enforce("glob", glob.length, `the glob ${glob.slice(0, 40)}…`);

/** Each matches itself, even `[id].md`. A plain name matches no more, and is spared a pattern, which is slow to make. */
function anyOf(globs: readonly string[]): (text: string) => boolean {
  for (const glob of globs) checkGlob(glob);
  const patterns = globs.filter((glob) => !PLAIN_NAME.test(glob)).map((glob) => globPattern(glob));
  const [names, pattern] = [new Set(globs), new RegExp(patterns.join("|"))];
  return (text) => names.has(text) || (patterns.length > 0 && pattern.test(text));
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
