import type { OnWarning } from "../../core/base/error.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { isInside, realPathOf, statOf } from "../../core/files/paths.js";
import type { IsIgnored } from "./ignored.js";

/** A folder that holds specs. */
export interface SpecRoot {
  /** Absolute. */
  readonly folder: string;
  /** Both take a path from the project root. */
  includes(file: string): boolean;
  excludes(fileOrFolder: string): boolean;
  /** The config's globs that `includes` stands for, if it has any. */
  readonly globs?: string;
}

/** Which files a run may read. */
export interface Reach {
  /** The project root, with no link in its path. */
  readonly root: string;
  readonly specRoots: readonly SpecRoot[];
  /** Read nothing that is ignored or outside the project root, whoever names it. */
  readonly confined?: boolean;
  readonly isIgnored: IsIgnored;
  readonly warn: OnWarning;
}

/** Why a file that nobody named by itself may not go into a prompt. A symbolic link is judged by where it lands. */
export function reasonToWithhold(
  { root, specRoots, confined, isIgnored }: Reach,
  path: string,
): "missing" | "outside" | "ignored" | undefined {
  const real = realPathOf(path);
  const owners = [root, ...(confined ? [] : specRoots.flatMap(({ folder }) => realPathOf(folder) ?? []))];
  if (!owners.some((home) => isInside(home, real ?? path))) return "outside";
  if (!real) return "missing";
  return isIgnored(real, statOf(real)?.isDirectory()) ? "ignored" : undefined;
}

/** A user may name any file. A client may name only what the project would give it anyway. */
export function mayRead(reach: Reach, path: string): boolean {
  return !reach.confined || reasonToWithhold(reach, path) === undefined;
}

export function expectReadable(reach: Reach, path: string, name: string): void {
  // A link may have come with the repository, and the user who names it need not know where it leads.
  if (isInside(reach.root, path) && reasonToWithhold(reach, path) === "outside" && !reach.confined) {
    const hint = "If you mean to send that file, name it by its real path.";
    throw new IoriPromptError("FILE_UNREADABLE", lines(`${name} is a link that leaves the project`, hint));
  }
  if (!mayRead(reach, path))
    throw new IoriPromptError("FILE_UNREADABLE", `${name} is outside the project root, or is ignored`);
}
