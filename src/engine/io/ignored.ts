import { basename, dirname, join, sep } from "node:path";
import { lazily, remember } from "../../core/base/data.js";
import { lines, type OnWarning } from "../../core/base/error.js";
import { composed, folderOf, nameOf } from "../../core/base/names.js";
import { isInside, statOf, upward } from "../../core/files/paths.js";
import { noteRead } from "../../core/files/reads.js";
import { ignoresAllOf, isLinkedWorktree, listFiles } from "./git/files.js";
import { detachedWorkTree } from "./git/run.js";
import { type IgnoreRules, ignores, NO_RULES, rulesBelow, withOwnRules, withoutBlanketRules } from "./gitignore.js";

/** What git lists in a folder, by name. A folder is a listing itself. What is `other` may be a link or another repository. */
export type Listing = Map<string, Listing | "file" | "other">;

/** What git says of the project's files. All paths are absolute. */
export interface IsIgnored {
  (path: string, isFolder?: boolean): boolean;
  /** Undefined where git has not listed the folder. */
  listingOf(folder: string): Listing | undefined;
}

/** How the entries of one folder are judged: by git's list, by `.gitignore` files, or with neither all as ignored. */
interface FolderRules {
  readonly listing?: Listing;
  readonly rules?: IgnoreRules;
}

function listingOf(output: Buffer): Listing {
  const top: Listing = new Map();
  const folders = new Map([["", top]]);
  const enter = (path: string, entry: Listing | "file" | "other") => {
    folderAt(folderOf(path)).set(nameOf(path), entry);
    return entry;
  };
  const folderAt = (path: string): Listing => remember(folders, path, () => enter(path, new Map()) as Listing);
  for (const row of output.toString().normalize("NFC").split("\0")) {
    const path = row.slice(row[0] === "?" ? 2 : row.indexOf("\t") + 1);
    if (row[0] === "?") enter(path.replace(/\/$/, ""), "other");
    // A new folder may stand where a tracked file was.
    else if (row !== "" && !folders.has(path)) enter(path, row.startsWith("100", 2) ? "file" : "other");
  }
  return top;
}

/** Undefined where git cannot be asked. */
function askGit(folder: string, warn: OnWarning): Listing | undefined {
  const result = listFiles(folder);
  const { output } = result;
  // Git's answer hangs on files that only git knows of, so the one way to see it change is to ask again.
  const isSame = (now: Buffer | undefined) => (now && output ? now.equals(output) : now === output);
  if (result.failure !== "absent")
    noteRead(join(folder, ".git", "*"), "spec", { hasChanged: () => !isSame(listFiles(folder).output) });
  if (result.failure === "refused")
    warn(lines(`git refuses to list ${folder}, so only the .gitignore files say what is ignored`, result.reason));
  return output && listingOf(output);
}

const gitEntryOf = (folder: string) => statOf(join(folder, ".git"));
const isTop = (folder: string) => gitEntryOf(folder) !== undefined || folder === detachedWorkTree();

/**
 * Judges as git does. But the project root itself is never ignored, for an installed pack's cases lie in
 * `node_modules`. Git is asked once, when that is first needed, so make a new one for each run.
 */
export function ignoreJudge(root: string, warn: OnWarning): IsIgnored {
  const top = lazily(() => [...upward(root)].find(isTop));
  const known = new Map<string, FolderRules>();

  const ofRoot = (): FolderRules => {
    const listing = top() === undefined ? undefined : askGit(root, warn);
    if (listing && (listing.size > 0 || root === top() || !ignoresAllOf(root))) return { listing };
    const way = [...upward(root)].filter((folder) => isInside(top() ?? root, folder)).reverse();
    const above = way
      .slice(1)
      .reduce((rules, next) => rulesBelow(withOwnRules(rules, dirname(next)), basename(next)), NO_RULES);
    return { rules: withOwnRules(withoutBlanketRules(above), root) };
  };

  const ofRepository = (folder: string): FolderRules => {
    const isCopy = isInside(root, folder) && gitEntryOf(folder)?.isFile() && isLinkedWorktree(folder);
    if (isCopy) return {};
    const listing = askGit(folder, warn);
    return listing ? { listing } : { rules: withOwnRules(NO_RULES, folder) };
  };

  const ofFolder = (folder: string): FolderRules => {
    if (folder === root) return ofRoot();
    if (!folder.startsWith(root + sep) && (isTop(folder) || dirname(folder) === folder))
      return isTop(folder) ? ofRepository(folder) : { rules: NO_RULES };
    const { listing, rules } = rulesIn(dirname(folder));
    const name = basename(folder);
    const inner = listing?.get(composed(name));
    if (typeof inner === "object") return { listing: inner };
    const isEntered = rules ? name !== ".git" && !ignores(rules, `${name}/`) : listing?.has(composed(name));
    if (!isEntered) return {};
    if (gitEntryOf(folder)) return ofRepository(folder);
    return { rules: withOwnRules(rules ? rulesBelow(rules, name) : NO_RULES, folder) };
  };
  const rulesIn = (folder: string): FolderRules => remember(known, folder, () => ofFolder(folder));

  const isIgnored = (path: string, isFolder?: boolean) => {
    const cut = path.lastIndexOf(sep);
    const { listing, rules } = rulesIn(isFolder ? path : path.slice(0, cut) || sep);
    if (isFolder) return !listing && !rules;
    return rules ? ignores(rules, path.slice(cut + 1)) : !listing?.has(composed(path.slice(cut + 1)));
  };
  return Object.assign(isIgnored, { listingOf: (folder: string) => rulesIn(folder).listing });
}
