import { memoized, remember } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { pathMatcher } from "../../core/base/glob.js";
import { folderOf, isMarkdown, nameOf } from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import { cleanText } from "../../core/base/text.js";
import type { LeftOutFile } from "../../core/diff/diff.js";
import { walk } from "../io/walk.js";
import type { TextFile } from "../privacy/text-file.js";
import { perSnapshot, readFile, type Snapshot } from "../tree/snapshot.js";
import { CODE_CONVENTIONS } from "./conventions.js";
import { NOTEBOOK, oursRule } from "./ours.js";

const { notCode, noText, noLogic, test, testClass, inlineTests } = CODE_CONVENTIONS;

/** A file of code or config. `outlineOf` gives its structure. */
export interface SourceFile extends TextFile {
  readonly isSource: true;
}

/** A larger file is not searched. */
export const LARGEST_SOURCE = 1024 * 1024;

const UNREADABLE = "binary, not UTF-8 or over 1 MiB";

/** Tests, data and prose have the work's words more often than they have its logic. */
export const ASIDE_WEIGHT = 0.4;

export const isTest = memoized(200_000, (file) => test.test(file) || testClass.test(file));

const testStarts = new WeakMap<Buffer, number>();

/** What a line of a file is. It is counted from 1. */
export function kindAt({ file, bytes }: SourceFile, line: number): "code" | "test" {
  const start = remember(testStarts, bytes, () => {
    const text = bytes.includes("#[cfg(") ? cleanText(bytes.toString("latin1")) : "";
    const at = text.search(inlineTests);
    return at < 0 ? Number.POSITIVE_INFINITY : text.slice(0, at).split("\n").length;
  });
  return isTest(file) || line >= start ? "test" : "code";
}

export function readSource({ settings }: Snapshot, file: string): SourceFile {
  const { bytes, content } = readFile(settings, file);
  return { file, bytes, content, isSource: true };
}

/** Most files start with a visible character, and need not be decoded for this. */
const hasText = (bytes: Buffer) => (bytes[0] ?? 0) > 32 || /\S/.test(bytes.toString("latin1", 0, 400));

/** All the code that a search may bring, and the files that were skipped. What cannot be read is named in a warning. */
export const sourcesOf = perSnapshot(
  (snapshot): { sources: readonly SourceFile[]; skipped: readonly LeftOutFile[] } => {
    const { settings } = snapshot;
    const { root, warn } = settings;
    const isSetting = pathMatcher(notCode);
    const excludes = (path: string) => isSetting(path) || settings.conventions.is.notCode(path);
    const whole = { ...settings, specRoots: [{ folder: root, includes: () => true, excludes }] };
    const files = walk(whole, (name) => !isMarkdown(name) && !noText.test(name));
    // A preset's templates speak of specs and tasks, and so would match any work.
    const presets = new Set(files.filter((file) => nameOf(file) === "preset.yaml").map(folderOf));
    const isOfPreset = (file: string) => /(?:\.njk|(?:preset|cases)\.yaml)$/.test(file) && presets.has(folderOf(file));
    const rule = oursRule(settings, files);
    const skipped: LeftOutFile[] = [];
    const sources = files.flatMap((file) => {
      if (snapshot.at(file) || isOfPreset(file)) return [];
      const byPath = rule.ofPath(file);
      const source = byPath
        ? undefined
        : attempt(
            () => readSource(snapshot, file),
            () => {},
          );
      const why =
        byPath ?? (source && source.bytes.length <= LARGEST_SOURCE ? rule.ofText(file, source.bytes) : UNREADABLE);
      if (why) skipped.push({ file, why });
      return source && !why && hasText(source.bytes) ? source : [];
    });
    for (const reason of [UNREADABLE, NOTEBOOK]) {
      const names = skipped.flatMap(({ file, why }) => (why === reason && !noLogic.test(file) ? file : []));
      if (names.length > 0) warn(`did not search these files, each ${reason}: ${listOf(names, 5)}`);
    }
    return { sources, skipped };
  },
);

const sourcesByFile = perSnapshot(
  (snapshot) => new Map(sourcesOf(snapshot).sources.map((source) => [source.file, source])),
);

/** One of the project's own source files. */
export const sourceNamed = (snapshot: Snapshot, file: string): SourceFile | undefined =>
  sourcesByFile(snapshot).get(file);
