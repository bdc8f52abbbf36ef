import { realpathSync } from "node:fs";
import type { OnWarning } from "../base/error.js";
import { IoriPromptError } from "../base/error.js";
import { isInside, statOf } from "./paths.js";

/** A folder that holds specs. */
export interface SpecRoot {
  /** Absolute. */
  readonly folder: string;
  /** Both take a path from the project root. */
  includes(file: string): boolean;
  excludes(fileOrFolder: string): boolean;
}

/** Which files a run may read. */
export interface Reach {
  /** The project root, with no link in its path. */
  readonly root: string;
  readonly specRoots: readonly SpecRoot[];
  /** Read nothing outside the project root, whoever names it. */
  readonly confined?: boolean;
  readonly warn: OnWarning;
}

export function mayRead({ root, confined }: Reach, path: string): boolean {
  return !confined || (statOf(path) !== undefined && isInside(root, realpathSync(path)));
}

export function expectReadable(reach: Reach, path: string, name: string): void {
  if (!mayRead(reach, path)) throw new IoriPromptError("FILE_UNREADABLE", `${name} is outside the project root`);
}
