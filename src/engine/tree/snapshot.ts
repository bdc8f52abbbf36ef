import { resolve } from "node:path";
import { groupBy, lazily, memoized, remember } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines, raise } from "../../core/base/error.js";
import { pathMatcher } from "../../core/base/glob.js";
import {
  composed,
  folderOf,
  foldersAbove,
  foldName,
  isDataFile,
  isMarkdown,
  nameOf,
  stemOf,
  withoutEnding,
} from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import { isInside, pathFrom, realPathOf } from "../../core/files/paths.js";
import { isPart, partRank } from "../../core/select/reading-order.js";
import { scalarOf } from "../documents/front-matter.js";
import { readSpecFile, type Spec, type SpecFile } from "../documents/spec.js";
import { keptWalk } from "../io/kept-walk.js";
import { isDotEnv, privateAmong } from "../io/private-files.js";
import { expectReadable, reasonToWithhold, type SpecRoot } from "../io/reach.js";
import { walk } from "../io/walk.js";
import { textOf } from "../privacy/text-file.js";
import { identify, identifyContracts } from "./identify.js";
import { isOtherDocument, NO_READER, readersFor, withReader } from "./readers.js";
import type { SpecSettings } from "./settings.js";
import { withTaskStyle } from "./task-styles.js";
/**
 * The project as one request sees it. It holds the specs, and keeps whatever else is worked out for the request: the sources,
 * the requirements, the history and the verdicts. Each of those is made by `perSnapshot`, when it is first asked for.
 */
export interface Snapshot {
  readonly derived: Map<object, unknown>;
  readonly settings: SpecSettings;
  /** By file: the Markdown, and then the contracts that lie in a feature's folder. */
  readonly specs: readonly Spec[];
  /** The data files that are specs only where a link leads to them. */
  readonly dataFiles: ReadonlySet<string>;
  /** The files that could not be read. */
  readonly broken: ReadonlyMap<string, IoriPromptError>;
  /** The specs that have this ID, or that claim it in their front matter. */
  withId(id: string): readonly Spec[];
  /** The specs with this file name, its ending included. */
  withName(name: string): readonly Spec[];
  inFolder(folder: string): readonly Spec[];
  /** The specs in a folder, or at any depth below it. */
  below(folder: string): readonly Spec[];
  /** A folder's conventional parts, in their order. */
  partsOf(folder: string): readonly Spec[];
  at(file: string): Spec | undefined;
  /** The spec at an absolute path, read even if the tree leaves it out. */
  open(path: string): Spec;
  /**
   * What lies outside the spec roots and is searched even so: rule files, and the specs of the project's other configs.
   * They take no ID from the others, and a link finds them by theirs only in the snapshot that `withOuterIds` gives.
   */
  outerSpecs(): readonly Spec[];
}

/** Makes a function that does its work once for each snapshot, which keeps the result. */
export function perSnapshot<Value>(make: (snapshot: Snapshot) => Value): (snapshot: Snapshot) => Value {
  const get = (snapshot: Snapshot): Value => remember(snapshot.derived, get, () => make(snapshot)) as Value;
  return get;
}

/** How far below a feature's folder a contract may lie. Deeper down, such files are more likely a program's. */
const CONTRACT_DEPTH = 3;

/** Specs that lie side by side in the project root, or in a spec root, are not one feature for that. */
export function isRoot({ root, specRoots }: SpecSettings, folder: string): boolean {
  return folder === "" || specRoots.some((specRoot) => pathFrom(root, specRoot.folder) === folder);
}

/** Reads a file by its path from the root. */
export const readFile = (settings: SpecSettings, file: string): SpecFile =>
  (settings.cache?.read ?? readSpecFile)(settings.root, file, settings);

/** Gives a check that refuses the private ones among some files, unless the config includes them. */
function privacyCheck({ root, code }: SpecSettings, files: readonly string[]): (file: string) => void {
  const [reasons, isIncluded] = [privateAmong(root, files), pathMatcher(code.include)];
  return (file) => {
    if (!reasons.has(file) || isIncluded(file)) return;
    const hint = "To send it anyway, list it under prompt.context.code.include in the config.";
    throw new IoriPromptError("FILE_UNREADABLE", lines(`${file} is private: ${reasons.get(file)}`, hint));
  };
}

function readSpec(settings: SpecSettings, file: string, all: readonly string[], expectPublic: (file: string) => void) {
  expectPublic(file);
  const textAt = (other: string) => {
    if (reasonToWithhold(settings, resolve(settings.root, other)) || isDotEnv(other)) return undefined;
    expectPublic(other);
    return textOf(readFile(settings, other));
  };
  return withTaskStyle(withReader(settings, readFile(settings, file)), settings.conventions, all, textAt);
}

/** The files that may be specs, and those that the config's globs name as specs by their endings. */
const isCandidate =
  (settings: SpecSettings) =>
  (file: string, { globs }: SpecRoot) =>
    isMarkdown(file) ||
    isDataFile(file) ||
    readersFor(settings, file).length > 0 ||
    Boolean(globs && (isOtherDocument(file) || globs.split(/[.,{}() |]/).includes(/\.(\w+)$/.exec(file)?.[1] ?? "/")));

function readSpecs(settings: SpecSettings) {
  const { conventions, cache } = settings;
  cache?.sweep();
  const broken = new Map<string, IoriPromptError>();
  if (cache) cache.walk = keptWalk(cache.walk, settings, isCandidate(settings));
  const walked = cache?.walk?.files ?? walk(settings, isCandidate(settings));
  const expectPublic = privacyCheck(settings, walked);
  const read = (file: string) => {
    const spec = attempt(
      () => readSpec(settings, file, walked, expectPublic),
      (error) => (error.code === "CONFIG_INVALID" ? raise(error) : broken.set(file, error)),
    );
    return spec && !spec.isOutput ? [spec] : [];
  };
  const isListed = (file: string) =>
    conventions.is.likeTasks(file) &&
    conventions.kits.some(({ toolkit, hasTasks }) => toolkit.tasks?.read && hasTasks(file));
  const taken = walked
    .filter((file) => !isMarkdown(file) && (readersFor(settings, file).length > 0 || isListed(file)))
    .flatMap(read)
    .filter(({ format, style }) => format ?? style);
  const takenFiles = new Set(taken.map(({ file }) => file));
  const files = walked.filter((file) => !takenFiles.has(file));
  const unread = files.filter(
    (file) => !isMarkdown(file) && !isDataFile(file) && readersFor(settings, file).length === 0,
  );
  if (unread.length > 0) settings.warn(`the config names ${listOf(unread, 5)} as specs, which ${NO_READER}`);
  const readAll = (some: readonly string[]) => some.flatMap(read);
  const markdown = identify(readAll(files.filter(isMarkdown)), cache);
  const isOwnPart = (file: string) =>
    conventions.is.feature(folderOf(file)) &&
    conventions.kits.some((kit) => kit.hasRequirements(file) || (kit.hasTasks(file) && !kit.toolkit.tasks?.read));
  const partsByFolder = groupBy(markdown, ({ file }) =>
    isPart(conventions, file) || isOwnPart(file) ? [folderOf(file)] : [],
  );

  const isContract = (file: string) =>
    foldersAbove(file)
      .slice(0, CONTRACT_DEPTH)
      .some((folder) => partsByFolder.has(folder) && !isRoot(settings, folder)) && !conventions.is.boilerplate(file);
  const dataFiles = files.filter(isDataFile);
  const contracts = identifyContracts([...taken, ...readAll(dataFiles.filter(isContract))]);
  return { specs: [...markdown, ...contracts], dataFiles: new Set(dataFiles), broken, partsByFolder };
}

function outerFiles(settings: SpecSettings): string[] {
  const { root, specRoots, conventions, excludes } = settings;
  if (specRoots.some(({ folder }) => folder === root)) return [];
  // The walk for rules enters only the folders that their globs name.
  const [isRule, globs] = [conventions.is.rule, conventions.rules.flatMap(({ files }) => files)];
  const leadsToRule = (path: string) =>
    isRule(path) || globs.some((glob) => glob.startsWith(`${path}/`) || path.startsWith(glob.split("**")[0] || "/"));
  const isOut = (path: string) =>
    excludes(path) || specRoots.some(({ folder }) => isInside(folder, resolve(root, path)));
  const roots = [
    { folder: root, includes: isRule, excludes: (path: string) => !leadsToRule(path) },
    ...settings.otherRoots(),
  ];
  const outside = roots.map((each) => ({ ...each, excludes: (path: string) => each.excludes(path) || isOut(path) }));
  return walk({ ...settings, specRoots: outside }).filter((file) => isMarkdown(file) || isRule(file));
}

export function takeSnapshot(settings: SpecSettings): Snapshot {
  const { specs, dataFiles, broken, partsByFolder } = readSpecs(settings);
  const byId = lazily(() =>
    groupBy(specs, ({ id, meta }) => new Set([foldName(id), foldName(scalarOf(meta.id) || id)])),
  );
  const byName = lazily(() => groupBy(specs, ({ file }) => [foldName(nameOf(file))]));
  const byFolder = lazily(() => groupBy(specs, ({ file }) => [folderOf(file)]));
  const byAncestor = lazily(() => groupBy(specs, ({ file }) => ["", ...foldersAbove(file)]));
  const byFile = lazily(() => new Map(specs.map((spec) => [composed(spec.file), spec])));
  const rankOf = ({ file }: Spec) => partRank(settings.conventions, file);
  const opened = new Map<string, Spec>();
  const at = (file: string) => byFile().get(composed(file)) ?? opened.get(file);
  const openedIds = new Set<string>();
  /** A file that the walk did not find, under an ID that is still free. */
  const adopt = (path: string): Spec => {
    const file = pathFrom(settings.root, path);
    expectReadable(settings, path, file);
    const found = readSpec(settings, file, [], privacyCheck(settings, [file]));
    const isFree = (id: string) => id !== "" && !byId().has(foldName(id)) && !openedIds.has(foldName(id));
    const ids = !isMarkdown(file) ? [nameOf(file)] : [scalarOf(found.meta.id), stemOf(file), withoutEnding(file)];
    const spec = { ...found, id: ids.find(isFree) ?? file };
    opened.set(file, spec);
    openedIds.add(foldName(spec.id));

    return spec;
  };
  const knownAt = (path: string) =>
    at(pathFrom(settings.root, path)) ?? at(pathFrom(settings.root, realPathOf(path) ?? path));
  return {
    derived: new Map(),
    settings,
    specs,
    dataFiles,
    broken,
    withId: (id) => byId().get(foldName(id)) ?? [],
    withName: (name) => byName().get(foldName(name)) ?? [],
    inFolder: (folder) => byFolder().get(folder) ?? [],
    below: (folder) => byAncestor().get(folder) ?? [],
    partsOf: memoized(100_000, (folder) => partsByFolder.get(folder)?.toSorted((a, b) => rankOf(a) - rankOf(b)) ?? []),
    at,
    open(path) {
      const known = knownAt(path);
      if (known) return known;
      const spec = adopt(path);
      byId().set(foldName(spec.id), [spec]);
      return spec;
    },
    outerSpecs: lazily(() =>
      outerFiles(settings)
        .flatMap((file) => quietly(settings, file, (path) => knownAt(path) ?? adopt(path)) ?? [])
        .filter(({ isOutput }) => !isOutput),
    ),
  };
}

/** The snapshot as a search sees it: there, an ID may also be that of a spec outside the spec roots. */
export function withOuterIds(snapshot: Snapshot): Snapshot {
  const byId = groupBy(snapshot.outerSpecs(), ({ id }) => [foldName(id)]);
  return { ...snapshot, withId: (id) => byId.get(foldName(id)) ?? snapshot.withId(id) };
}

function quietly({ root, warn }: SpecSettings, file: string, open: Snapshot["open"]): Spec | undefined {
  return attempt(
    () => open(resolve(root, file)),
    ({ message }) => warn(`skipped a file: ${message}`),
  );
}

/** A file that nobody named. If it cannot be read, that is only a warning. */
export const openQuietly = (snapshot: Snapshot, file: string): Spec | undefined =>
  quietly(snapshot.settings, file, snapshot.open);

/** Tells of the files that cannot be read, less one whose error is thrown. */
export function warnOfBroken({ broken, settings: { warn } }: Snapshot, thrown?: unknown): void {
  const others = [...broken.values()].filter(({ message }) => message !== (thrown as Error | undefined)?.message);
  for (const { message } of others.slice(0, 10)) warn(`skipped a file: ${message}`);
  if (others.length > 10) warn(`skipped ${others.length - 10} more files that cannot be read`);
}

/** Tells of those of a result's files whose front matter could not be read. */
export function warnOfFrontMatter(
  {
    settings: {
      warn,
      conventions: { is },
    },
  }: Snapshot,
  shown: readonly SpecFile[],
): void {
  const specs = [...new Set(shown)].filter(({ fault, file }) => fault && !is.boilerplate(file) && !is.placedRule(file));
  for (const { fault } of specs.slice(0, 10)) warn(`read a spec without its front matter: ${fault}`);
  if (specs.length > 10) warn(`read ${specs.length - 10} more specs without their front matter`);
}
