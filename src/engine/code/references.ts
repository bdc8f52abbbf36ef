// What a name in some code refers to. No types are known, so a name is resolved by where it is defined.
import { type Block, holds } from "../../core/base/blocks.js";
import { groupBy, highest, lazily, memoized, remember } from "../../core/base/data.js";
import { folderOf, slugKey } from "../../core/base/names.js";
import { CODE_CONVENTIONS } from "./conventions.js";
import { languageOf } from "./languages.js";
import { moduleKeyOf, modulesAmong } from "./names.js";
import { type CodeDefinition, definitionsNamed, outlineOf } from "./outline.js";
import { isTest, type SourceFile } from "./source-files.js";

const BOUNDS = {
  /** A name with more definitions than this is ambiguous. */
  definitions: 2,
  /** If more files than this have a name, only the neighbours of the code are searched for it. */
  files: 30,
  /** The lines of a small helper or constant. */
  smallLines: 25,
};

export interface DefinitionAt {
  readonly source: SourceFile;
  readonly definition: CodeDefinition;
}

export interface Resolver {
  /** The files that have a name. */
  filesWith(name: string): readonly SourceFile[];
  /** The definitions that a name most likely means in a file. */
  resolve(from: SourceFile, name: string): DefinitionAt[];
  /** The definitions outside a block that it uses. */
  usedBy(from: SourceFile, block: Block): DefinitionAt[];
}

const wordsIn = ({ bytes }: SourceFile) => new Set(bytes.toString("latin1").match(/[A-Za-z_]\w{2,80}/g));

export function resolverAmong(sources: readonly SourceFile[]): Resolver {
  const index = lazily(() => groupBy(sources, wordsIn));
  const filesWith = (name: string) =>
    sources.length > BOUNDS.files
      ? (index().get(name) ?? [])
      : sources.filter(({ bytes }) => name.length > 2 && bytes.includes(name));
  const moduleKey = memoized(Number.POSITIVE_INFINITY, moduleKeyOf);
  const mentions = new Map<SourceFile, Set<string>>();
  /** It is in the same folder, or the code mentions its module or its package, as an import does. */
  const isNeighbour = (from: SourceFile, { file }: SourceFile) => {
    const names = remember(
      mentions,
      from,
      () =>
        new Set(
          from.bytes
            .toString()
            .match(/[\w-]{3,80}/g)
            ?.map(slugKey),
        ),
    );
    return (
      folderOf(file) === folderOf(from.file) ||
      names.has(moduleKey(file)) ||
      (file.endsWith(".go") && names.has(moduleKey(folderOf(file))))
    );
  };
  const definedIn = (source: SourceFile, name: string) =>
    definitionsNamed(source, name).map((definition) => ({ source, definition }));

  function resolve(from: SourceFile, name: string): DefinitionAt[] {
    const own = definedIn(from, name);
    if (own.length > 0) return own.length > BOUNDS.definitions ? [] : own;
    const isReachable = ({ file }: SourceFile) =>
      !isTest(file) && (languageOf(file) === languageOf(from.file) || languageOf(file).members === "key");
    const having = filesWith(name).filter(isReachable);
    const searched = having.length > BOUNDS.files ? having.filter((source) => isNeighbour(from, source)) : having;
    const all = (searched.length > BOUNDS.files ? [] : searched).flatMap((source) => definedIn(source, name));
    const nearest = highest(all, ({ source }) => Number(isNeighbour(from, source)));
    // A plain word such as `size` means a definition only where that is nearby.
    const isSure = /[a-z\d][A-Z]|_|^[A-Z]/.test(name) || nearest.some(({ source }) => isNeighbour(from, source));
    return isSure && nearest.length <= BOUNDS.definitions ? nearest : [];
  }

  const resolved = new Map<SourceFile, (name: string) => DefinitionAt[]>();
  const resolveOnce = (from: SourceFile, name: string) =>
    remember(resolved, from, () => memoized(Number.POSITIVE_INFINITY, (each) => resolve(from, each)))(name);
  return {
    filesWith,
    resolve: resolveOnce,
    usedBy: (from, block) =>
      [...outlineOf(from).usesIn(block)]
        .flatMap((name) => resolveOnce(from, name))
        .filter(({ source, definition }) => source !== from || !(holds(block, definition) || holds(definition, block))),
  };
}

/** A constant or a small helper. Code that uses one cannot be judged without it. */
export const isSmallDefinition = ({ definition: { kind, start, end } }: DefinitionAt): boolean =>
  (kind === "constant" || kind === "function") && end - start <= BOUNDS.smallLines;

/** The files that a file's imports seem to name. A name that many files have means none of them. */
export function importedBy(source: SourceFile, sources: readonly SourceFile[]): SourceFile[] {
  const imports = outlineOf(source).lines.filter((line) => CODE_CONVENTIONS.importLine.test(line.slice(0, 300)));
  return [
    ...new Set(
      imports
        .join("\n")
        .match(/[\w-]{3,80}/g)
        ?.map(slugKey),
    ),
  ].flatMap((key) => {
    const alike =
      modulesAmong(sources)
        .get(key)
        ?.filter(({ file }) => !isTest(file)) ?? [];
    return alike.length > BOUNDS.definitions ? [] : alike;
  });
}
