import { resolve } from "node:path";
import { highest } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import {
  firstNumber,
  folderOf,
  foldersAbove,
  foldName,
  isDataFile,
  isMarkdown,
  nameOf,
  stemOf,
  withoutEnding,
} from "../../core/base/names.js";
import { didYouMean, listOf } from "../../core/base/near-match.js";
import { isInside, pathFrom, realPathOf, statOf, typedPath } from "../../core/files/paths.js";
import { isPart } from "../../core/select/reading-order.js";
import { findTask } from "../documents/find-task.js";
import type { Spec } from "../documents/spec.js";
import type { Task } from "../documents/tasks.js";
import { mayRead } from "../io/reach.js";
import type { Snapshot } from "./snapshot.js";

const foldersOf = (files: readonly string[]) => [...new Set(files.flatMap(foldersAbove))].sort();

/** The files or folders that a seed may mean, as paths from the root, by the first rule that finds any. */
function matchesOf(snapshot: Snapshot, seed: string): string[] {
  const { settings } = snapshot;
  const byId = snapshot.withId(seed);
  if (byId.length > 0) return byId.map(({ file }) => file);

  const typed = typedPath(seed) || ".";
  for (const path of settings.bases.flatMap((base) => [resolve(base, typed), resolve(base, `${typed}.md`)])) {
    const stat = statOf(path);
    if (!stat || !mayRead(settings, path)) continue;
    // The tree knows a file by its real name, where that is inside the project.
    const real = realPathOf(path) ?? path;
    const file = pathFrom(settings.root, isInside(settings.root, real) ? real : path);
    if (
      stat.isDirectory()
        ? snapshot.below(file).length > 0
        : isMarkdown(path) || isDataFile(path) || snapshot.at(file) || snapshot.broken.has(file)
    )
      return [file];
  }

  const files = [
    ...snapshot.specs.flatMap(({ file, format }) => (format || isMarkdown(file) ? file : [])),
    ...[...snapshot.broken.keys()].filter(isMarkdown),
  ];
  // A seed with a task is tried as a name first, and that must not cost a look at every folder.
  if (seed.includes("#") && ![...files, ...snapshot.dataFiles].some((file) => file.includes("#"))) return [];
  const folders = foldersOf(files);
  const endsAlike = (path: string) => `/${foldName(path)}`.endsWith(`/${foldName(typed)}`);
  const numbered = (path: string) => /^\d+$/.test(seed) && firstNumber(nameOf(path)) === firstNumber(seed);
  const rules = [
    [...files.filter((file) => endsAlike(file) || endsAlike(withoutEnding(file))), ...folders.filter(endsAlike)],
    // With its zeros, a number names first what is numbered just so.
    [...files, ...folders].filter((path) => /^0\d+$/.test(seed) && nameOf(path).startsWith(seed) && numbered(path)),
    files.filter(numbered),
    folders.filter(numbered),
    [...snapshot.dataFiles].filter(endsAlike),
  ];
  const isOuter = ({ id }: Spec) => foldName(id) === foldName(seed);
  return (
    rules.find((matches) => matches.length > 0) ??
    (seed.includes("#")
      ? []
      : snapshot
          .outerSpecs()
          .filter(isOuter)
          .map(({ file }) => file))
  );
}

export const namesSpec = (snapshot: Snapshot, seed: string): boolean => matchesOf(snapshot, seed).length > 0;

export function noSpecs({ settings }: Snapshot): IoriPromptError {
  const folders = settings.specRoots.map(({ folder }) => folder + (statOf(folder) ? "" : " (no such folder)"));
  const hint = "Run it in your project, or give --root. Files that .gitignore or the config ignores are left out.";
  return new IoriPromptError("SPECS_NOT_FOUND", lines(`no Markdown specs in ${folders.join(", ")}`, hint));
}

function notFound(snapshot: Snapshot, seed: string): IoriPromptError {
  const { root, bases } = snapshot.settings;
  if (snapshot.specs.length === 0) return noSpecs(snapshot);
  const files = snapshot.specs.map(({ file }) => file);
  const ids = snapshot.specs.map(({ id }) => id);
  const paths = [...files, ...foldersOf(files)];
  const near =
    didYouMean(seed, ids) ??
    didYouMean(seed, seed.includes("/") ? paths : [...files.map(stemOf), ...paths.map(nameOf)]);
  const isOtherFile = bases.some(
    (base) => mayRead(snapshot.settings, resolve(base, seed)) && statOf(resolve(base, seed))?.isFile(),
  );
  const hint = isOtherFile
    ? "That file is not Markdown, and no reader takes it. Add it with --attach."
    : (near ?? `The IDs there: ${listOf(ids, 8)}.`);
  return new IoriPromptError(
    "SEED_NOT_FOUND",
    lines(`unknown seed "${seed}": no spec in ${root} has that ID, path or number`, hint),
  );
}

function matchOf(snapshot: Snapshot, seed: string): string {
  // A live spec wins over its deltas, and those over their archived copies and over templates.
  const { is, deltaAt } = snapshot.settings.conventions;
  const lifeOf = (path: string) =>
    is.feature(path) ? 2 : is.archived(path) || is.boilerplate(path) ? 0 : deltaAt(path) ? 1 : 2;
  const matches = highest(matchesOf(snapshot, seed), lifeOf);
  const [match, ...others] = matches;
  if (match === undefined) throw notFound(snapshot, seed);
  if (others.length > 0) {
    const more = matches.length > 20 && `and ${matches.length - 20} more`;
    throw new IoriPromptError(
      "SEED_AMBIGUOUS",
      lines(`the seed "${seed}" could be any of these:`, ...matches.slice(0, 20), more),
    );
  }
  return match;
}

/** All the specs that are, or are in, what the seeds name. */
export function specsWithin(snapshot: Snapshot, seeds: readonly string[]): Set<Spec> {
  const within = (match: string) =>
    snapshot.below(match).length > 0 ? snapshot.below(match) : snapshot.open(resolve(snapshot.settings.root, match));
  return new Set(seeds.flatMap((seed) => within(matchOf(snapshot, seed))));
}

function specsOf(snapshot: Snapshot, seed: string): readonly Spec[] {
  const match = matchOf(snapshot, seed);
  const path = resolve(snapshot.settings.root, match);
  if (!statOf(path)?.isDirectory()) return [snapshot.open(path)];
  // A broken part of a folder was asked for, so it is an error and not a warning.
  const broken = [...snapshot.broken].find(
    ([file]) => folderOf(file) === match && isPart(snapshot.settings.conventions, file),
  );
  if (broken) throw broken[1];
  const parts = snapshot.partsOf(match);
  return parts.length > 0 ? parts : snapshot.below(match);
}

/** What one seed names: some specs, or with `#TEXT` one task. */
export function resolveSeed(snapshot: Snapshot, seed: string): { specs: readonly Spec[]; task?: Task } {
  // A `#` may be part of a name, so the longest name is tried first.
  const cuts = [
    seed.length,
    ...Array.from(seed.matchAll(/(?<=.)#/g), ({ index }) => index)
      .slice(0, 8)
      .reverse(),
  ];
  const cut = cuts.find((at) => matchesOf(snapshot, seed.slice(0, at)).length > 0) ?? (cuts.at(-1) as number);
  const name = seed.slice(0, cut);
  const specs = specsOf(snapshot, name);
  if (cut === seed.length) return { specs };
  const task = findTask(specs, seed.slice(cut + 1), snapshot.settings.conventions);
  // The rest of a folder is background, and comes as siblings.
  return { specs: [task.spec], task };
}
