import { basename, dirname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { lazily, remember } from "../base/data.js";
import type { Repository } from "./git.js";
import { repositoryAt, textIfAny } from "./git.js";
import { isInside, statOf, upward } from "./paths.js";
import { noteRead } from "./reads.js";

/** Whether git ignores a file or a folder, by its absolute path. */
export type IsIgnored = (path: string, isFolder?: boolean) => boolean;

/** The rules of one file, for the paths that start with `prefix`. */
interface RuleList {
  readonly prefix: string;
  readonly rules: Ignore;
}

interface FolderState {
  /** From the repository's top, with a last `/`. */
  readonly prefix: string;
  /** The nearest first. */
  readonly lists: readonly RuleList[];
  readonly isIgnored: boolean;
  readonly repository: Repository | undefined;
}

const noRules = (repository: Repository | undefined) =>
  ignore({ ignorecase: repository?.ignoresCase ?? false, allowRelativePaths: true });

function listOfRules(text: string, prefix: string, repository: Repository | undefined): RuleList[] {
  return text.trim() === "" ? [] : [{ prefix, rules: noRules(repository).add(text) }];
}

function matches(lists: readonly RuleList[], path: string): boolean {
  for (const { prefix, rules } of lists) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The library ignores all below a folder that a list ignores. So a list must be told of a folder that was entered even so. */
function entering({ lists, repository }: FolderState, folder: string): RuleList[] {
  return lists.map((list) => {
    const path = folder.slice(list.prefix.length);
    if (!list.rules.ignores(path)) return list;
    return {
      ...list,
      rules: noRules(repository)
        .add(list.rules)
        .add(`!/${path.replace(/[\\*?[\]]/g, "\\$&")}`),
    };
  });
}

function isTop(folder: string): boolean {
  const path = join(folder, ".git");
  if (statOf(path)) return true;
  // One that is there changes with each command of git's, and only the files that are read from it matter.
  noteRead(path, "spec");
  return false;
}

/**
 * Judges as git does, from the repository's top. But no rule ignores the project root itself, for an installed pack's
 * cases lie in `node_modules`. Each ignore file is read once, so make a new one for each run.
 */
export function ignoreJudge(root: string): IsIgnored {
  const top = lazily(() => [...upward(root)].find(isTop) ?? root);
  const states = new Map<string, FolderState>();

  const inherited = (folder: string): FolderState => {
    const isBelowTop = folder.startsWith(top() + sep) || isInside(top(), folder);
    if (folder === top() || (!isBelowTop && (isTop(folder) || dirname(folder) === folder))) {
      const repository = isTop(folder) ? repositoryAt(folder) : undefined;
      return {
        prefix: "",
        lists: listOfRules(repository?.excludes ?? "", "", repository),
        isIgnored: false,
        repository,
      };
    }
    const outer = stateOf(dirname(folder));
    const prefix = `${outer.prefix}${basename(folder)}/`;
    if (basename(folder) === ".git" || outer.isIgnored || matches(outer.lists, prefix)) {
      if (!isInside(folder, root)) return { ...outer, prefix, isIgnored: true };
    }
    // A rule such as `vendor/**` ignores the root in all but name.
    const ignoresAll = (list: RuleList) => folder === root && matches([list], `${prefix}\u{FFFD}`);
    return { ...outer, prefix, lists: entering(outer, prefix).filter((list) => !ignoresAll(list)) };
  };
  const stateOf = (folder: string): FolderState =>
    remember(states, folder, () => {
      const state = inherited(folder);
      const own = state.isIgnored
        ? []
        : listOfRules(textIfAny(`${folder}${sep}.gitignore`), state.prefix, state.repository);
      return own.length > 0 ? { ...state, lists: [...own, ...state.lists] } : state;
    });

  return (path, isFolder) => {
    const cut = path.lastIndexOf(sep);
    const { prefix, lists, isIgnored, repository } = stateOf(isFolder ? path : path.slice(0, cut) || sep);
    const name = isFolder ? prefix : prefix + path.slice(cut + 1);
    return (isIgnored || (!isFolder && matches(lists, name))) && !repository?.tracks(name);
  };
}
