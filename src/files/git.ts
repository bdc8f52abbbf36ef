import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { lazily } from "../base/data.js";
import { cleanText } from "../base/text.js";
import { statOf } from "./paths.js";
import { noteRead } from "./reads.js";

/** What a repository says of ignoring, beside its `.gitignore` files. Git is not run: it may be absent, or run hooks. */
export interface Repository {
  /** The text of the user's own list, and then of `info/exclude`. */
  readonly excludes: string;
  readonly ignoresCase: boolean;
  /** Git never ignores a file that it tracks. With a last `/`, this is true at least for each folder that holds one. */
  tracks(path: string): boolean;
}

function bytesOf(path: string): Buffer {
  noteRead(path, "spec");
  try {
    return statOf(path)?.isFile() ? readFileSync(path) : Buffer.alloc(0);
  } catch {
    return Buffer.alloc(0);
  }
}

/** Git takes such a file as bytes, so a comment in another encoding must not cost its rules. Empty if there is none. */
export const textIfAny = (path: string): string => cleanText(bytesOf(path).toString());

/** An entry of the index is its path's length in twelve bits, the path, and a NUL. Format 4 packs paths, and is not read. */
function isInIndex(index: Buffer, path: string): boolean {
  if (path.endsWith("/")) return index.includes(path);
  const name = Buffer.from(`${path}\0`);
  for (let at = index.indexOf(name); at > 1; at = index.indexOf(name, at + 1)) {
    if ((index.readUInt16BE(at - 2) & 0xfff) === name.length - 1) return true;
  }
  return false;
}

export function repositoryAt(top: string): Repository {
  // In a worktree or a submodule, `.git` is a file that says where the folder is.
  const own = resolve(top, /^gitdir: (.*)/.exec(textIfAny(join(top, ".git")))?.[1] ?? ".git");
  const shared = resolve(own, textIfAny(join(own, "commondir")).trim());
  const userFolder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
  const config = [join(userFolder, "config"), join(homedir(), ".gitconfig"), join(shared, "config")]
    .map(textIfAny)
    .join("\n");
  const setting = (key: string) =>
    [...config.matchAll(new RegExp(`^\\s*${key}\\s*=\\s*"?(.*?)"?\\s*$`, "gim"))].at(-1)?.[1];
  const userList = setting("excludesFile")?.replace(/^~(?=\/)/, homedir()) ?? join(userFolder, "ignore");
  const index = lazily(() => bytesOf(join(own, "index")));
  return {
    excludes: [resolve(top, userList), join(shared, "info/exclude")].map(textIfAny).join("\n"),
    ignoresCase: setting("ignoreCase") === "true",
    tracks: (path) => isInIndex(index(), path),
  };
}
