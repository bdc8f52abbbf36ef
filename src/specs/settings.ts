import { realpathSync } from "node:fs";
import { IoriPromptError, type OnWarning } from "../contracts/error.js";
import { isInside, statOf } from "../files/paths.js";

/** A folder that holds specs. */
export interface SpecRoot {
  /** Absolute. */
  readonly folder: string;
  /** Both take a path from the project root. */
  includes(file: string): boolean;
  excludes(fileOrFolder: string): boolean;
}

/** Where a project's specs are, and what its config says of them. */
export interface SpecSettings {
  /** The project root, with no link in its path. */
  readonly root: string;
  /** Where a path that the user types may start, the likelier first. */
  readonly bases: readonly string[];
  readonly specRoots: readonly SpecRoot[];
  /** Globs from the project root. */
  readonly always: readonly string[];
  /** Glob on the ID or file stem → role. */
  readonly roles: Readonly<Record<string, string>>;
  /** Absolute. */
  readonly sectionSchema?: string;
  /** Read nothing outside the project root, whoever names it. */
  readonly confined?: boolean;
  readonly warn: OnWarning;
}

export function mayRead({ root, confined }: SpecSettings, path: string): boolean {
  return !confined || (statOf(path) !== undefined && isInside(root, realpathSync(path)));
}

export function expectReadable(settings: SpecSettings, path: string, name: string): void {
  if (!mayRead(settings, path)) throw new IoriPromptError("FILE_UNREADABLE", `${name} is outside the project root`);
}
