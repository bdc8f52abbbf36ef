import type { OnWarning } from "../../core/base/error.js";
import type { Plugged, Ranker, Reader } from "../../core/contracts/plugins.js";
import type { FileCache } from "../documents/file-cache.js";
import type { Reach, SpecRoot } from "../io/reach.js";
import type { Privacy } from "../privacy/policy.js";
import type { Conventions } from "../toolkits/merge.js";

/** Where a project's specs are, and what its config says of them. */
export interface SpecSettings extends Reach, Privacy {
  /** Where a path that the user types may start, the likelier first. */
  readonly bases: readonly string[];
  /** What the config leaves out, wherever it is. */
  excludes(fileOrFolder: string): boolean;
  /** Globs of the files that the config says are the team's own code, and of those that it says are not. */
  readonly code: { readonly include: readonly string[]; readonly exclude: readonly string[] };
  /** The spec roots of the project's other configs. */
  otherRoots(): readonly SpecRoot[];
  /** Globs from the project root. */
  readonly always: readonly string[];
  /** Glob on the ID or file stem → role. */
  readonly roles: Readonly<Record<string, string>>;
  /** Absolute. */
  readonly sectionSchema?: string;
  readonly conventions: Conventions;
  readonly readers: readonly Plugged<Reader>[];
  /** The ranker of a request that names none, the packs' by name, and how long one has. */
  readonly rankers?: { readonly standing?: Ranker; readonly seconds?: number; named(name: string): Ranker };
  /** Says what was chosen for the user. */
  readonly tell: OnWarning;
  /** Where the specs are read more than once. */
  readonly cache?: FileCache;
}
