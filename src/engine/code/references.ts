// What a name in some code refers to. No types are known, so a name is resolved by where it is defined.
import { type Block, holds } from "../../core/base/blocks.js";
import { groupBy, highest, lazily, memoized, remember } from "../../core/base/data.js";
import { folderOf, slugKey } from "../../core/base/names.js";
import { escapePattern } from "../../core/base/text.js";
import { CODE_CONVENTIONS } from "./conventions.js";
import { type Language, languageOf } from "./languages.js";
import { moduleKeyOf, modulesAmong } from "./names.js";
import { type CodeDefinition, isInImport, outlineOf } from "./outline.js";
import { parseCache } from "./parse-cache.js";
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

const [neighbours, definitionsByName] = [parseCache<Set<SourceFile>>(), parseCache<Map<string, CodeDefinition[]>>()];
const resolved = parseCache<(name: string) => DefinitionAt[]>();

/** These outlive the outline. They are copied, because a slice would keep the file's whole text alive. */
const definedNames = new WeakMap<Buffer, Set<string>>();
const namesDefinedIn = (source: SourceFile): ReadonlySet<string> =>
  remember(
    definedNames,
    source.bytes,
    () =>
      new Set(
        structuredClone(
          outlineOf(source)
            .definitions()
            .map(({ name }) => name),
        ),
      ),
  );

const wordsIn = ({ bytes }: SourceFile) => new Set(bytes.toString("latin1").match(/[A-Za-z_]\w{2,80}/g));

const imports = parseCache<ReadonlySet<string> | undefined>();

/** Where names are imported one by one, any other bare name is a local one. A quoted name may still be a key of a config file. */
function isLocalIn(from: SourceFile, name: string): boolean {
  const imported = imports(from.bytes, () => {
    const rows = outlineOf(from)
      .code()
      .filter((row, at) => isInImport(from, at + 1) || /\b(?:import|require)\b/.test(row));
    const text = rows.join("\n");
    return text === "" || /import \*(?! as)/.test(text) ? undefined : new Set(text.match(/\w+/g));
  });
  const isUsedAsMember = () => [".", '"', "'"].some((mark) => from.bytes.includes(mark + name));
  return imported !== undefined && !imported.has(name) && !isUsedAsMember();
}

/** Wherever a file uses the name, it is a member of something that it imports from elsewhere, as in `io.ReadAll`. */
function isOfOtherModule(from: SourceFile, name: string, { source }: DefinitionAt): boolean {
  if (!from.bytes.includes(`.${name}`)) return false;
  const code = outlineOf(from).code();
  const module = [moduleKeyOf(source.file), moduleKeyOf(folderOf(source.file))];
  const isForeign = (owner: string | undefined) => {
    const words = code
      .map(
        (row, at) =>
          (owner && row.includes(owner) && isInImport(from, at + 1) && row.match(/[\w-]+/g)) || ([] as string[]),
      )
      .find((own) => own.includes(owner ?? ""));
    return (
      words !== undefined && !words.some((word) => module.includes(slugKey(word)) || namesDefinedIn(source).has(word))
    );
  };
  const uses = code.flatMap((row) =>
    row.includes(name) ? [...row.matchAll(new RegExp(`(?:(\\w+)\\.)?\\b${escapePattern(name)}\\b`, "g"))] : [],
  );
  return uses.length > 0 && uses.every(([, owner]) => owner && isForeign(owner));
}

export function resolverAmong(sources: readonly SourceFile[]): Resolver {
  const index = lazily(() => groupBy(sources, wordsIn));
  const filesWith = (name: string) =>
    sources.length > BOUNDS.files
      ? (index().get(name) ?? [])
      : sources.filter(({ bytes }) => name.length > 2 && bytes.includes(name));
  // What a name means depends on the other sources too, so each resolver has its own keys.
  const keys = new Map<SourceFile, object>();
  const key = (source: SourceFile) => remember(keys, source, () => ({}));
  const byFolder = lazily(() => groupBy(sources, ({ file }) => [folderOf(file)]));
  const byModule = lazily(() =>
    groupBy(sources, ({ file }) => [moduleKeyOf(file), ...(file.endsWith(".go") ? [moduleKeyOf(folderOf(file))] : [])]),
  );

  /** The files of the same folder, and those whose module or package the code mentions, as an import does. */
  const neighboursOf = (from: SourceFile) =>
    neighbours(key(from), () => {
      const mentioned = new Set(Array.from(new Set(from.bytes.toString().match(/[\w-]{3,80}/g)), slugKey));
      return new Set([
        ...(byFolder().get(folderOf(from.file)) ?? []),
        ...[...mentioned].flatMap((key) => byModule().get(key) ?? []),
      ]);
    });
  const reachable = new Map<Language, (name: string) => Set<SourceFile>>();
  /** The files that have a name, and that code of a language can use. */
  const reachableFrom = (language: Language) =>
    remember(reachable, language, () => {
      const usable = new Set(
        sources.filter(
          ({ file }) => !isTest(file) && (languageOf(file) === language || languageOf(file).members === "key"),
        ),
      );
      return memoized(
        Number.POSITIVE_INFINITY,
        (name) => new Set(filesWith(name).filter((source) => usable.has(source))),
      );
    });

  const definedIn = (source: SourceFile, name: string): DefinitionAt[] =>
    definitionsByName(source.bytes, () => groupBy(outlineOf(source).definitions(), (each) => [each.name]))
      .get(name)
      ?.map((definition) => ({ source, definition })) ?? [];

  function resolve(from: SourceFile, name: string): DefinitionAt[] {
    const own = definedIn(from, name);
    if (own.length > 0) return own.length > BOUNDS.definitions ? [] : own;
    if (languageOf(from.file).importsByName && isLocalIn(from, name)) return [];
    const [having, near] = [reachableFrom(languageOf(from.file))(name), neighboursOf(from)];
    const searched = having.size > BOUNDS.files ? [...near].filter((source) => having.has(source)) : [...having];
    const all = (searched.length > BOUNDS.files ? [] : searched).flatMap((source) =>
      namesDefinedIn(source).has(name) ? definedIn(source, name) : [],
    );
    const nearest = highest(all, ({ source }) => Number(near.has(source)));
    // A plain word such as `size` means a definition only where that is nearby.
    const isSure = /[a-z\d][A-Z]|_|^[A-Z]/.test(name) || nearest.some(({ source }) => near.has(source));
    return isSure && nearest.length <= BOUNDS.definitions
      ? nearest.filter((each) => !isOfOtherModule(from, name, each))
      : [];
  }

  const resolveOnce = (from: SourceFile, name: string) =>
    resolved(key(from), () => memoized(Number.POSITIVE_INFINITY, (each) => resolve(from, each)))(name);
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
