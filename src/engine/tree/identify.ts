import { groupBy } from "../../core/base/data.js";
import { foldName, withoutEnding } from "../../core/base/names.js";
import type { FileCache } from "../documents/file-cache.js";
import { scalarOf } from "../documents/front-matter.js";
import type { Spec, SpecFile } from "../documents/spec.js";

const claimOf = ({ meta }: SpecFile) => scalarOf(meta.id);

/** `a/b/c` → `c`, `b/c`, `a/b/c`. */
function tailsOf(path: string): string[] {
  const parts = path.normalize("NFC").split("/");
  return parts.map((_, cut) => parts.slice(-1 - cut).join("/"));
}

const endingsOf = (file: string) => tailsOf(withoutEnding(file));

/** The ID of a file that is not Markdown keeps its extension, so that `api.yaml` takes nothing from `api.md`. */
export function identifyContracts(files: readonly SpecFile[]): Spec[] {
  const byTail = groupBy(files, ({ file }) => tailsOf(file).map(foldName));
  const byClaim = groupBy(files, (spec) => [claimOf(spec)]);
  const isUnique = (tail: string) => byTail.get(foldName(tail))?.length === 1;
  return files.map((spec) => ({
    ...spec,
    id: (byClaim.get(claimOf(spec))?.length === 1 && claimOf(spec)) || (tailsOf(spec.file).find(isUnique) ?? spec.file),
  }));
}

/** The front matter's ID, else the shortest ending of the path that no other spec could be meant by. */
function identifyAll(files: readonly SpecFile[]): Spec[] {
  const byClaim = groupBy(files, (spec) => [foldName(claimOf(spec))]);
  const claimsAlone = (spec: SpecFile) => claimOf(spec) !== "" && byClaim.get(foldName(claimOf(spec)))?.length === 1;
  const unnamed = files.filter((spec) => !claimsAlone(spec));
  const byEnding = groupBy(unnamed, ({ file }) => endingsOf(file).map(foldName));

  const uniqueEnding = (file: string) =>
    endingsOf(file).find((ending) => byEnding.get(foldName(ending))?.length === 1 && !byClaim.has(foldName(ending)));
  /** With its `.md`, where `a.md` stands beside `a.mdx`, or beside a spec that claims `a`. */
  const wholePath = (file: string) => {
    const path = withoutEnding(file);
    const hasTwin = byEnding
      .get(foldName(path))
      ?.some((other) => other.file !== file && withoutEnding(other.file) === path);
    return hasTwin || byClaim.has(foldName(path)) ? file : path;
  };
  return files.map((spec) => ({
    ...spec,
    id: claimsAlone(spec) ? claimOf(spec) : (uniqueEnding(spec.file) ?? wholePath(spec.file)),
  }));
}

/** Where a cache has given the very files that it gave before, these are the very specs, with all that hangs on them. */
export function identify(files: readonly SpecFile[], cache: FileCache | undefined): Spec[] {
  const last = cache?.identified;
  if (last?.files.length === files.length && last.files.every((file, place) => file === files[place]))
    return last.specs;
  const specs = identifyAll(files);
  if (cache) cache.identified = { files, specs };
  return specs;
}
