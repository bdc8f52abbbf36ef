import { attempt } from "../../core/base/error.js";
import { pathMatcher } from "../../core/base/glob.js";
import { folderOf, isMarkdown, nameOf } from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import type { Spec } from "../documents/spec.js";
import { walk } from "../io/walk.js";
import { readFile, type Tree } from "../tree/tree.js";
import { CODE_CONVENTIONS } from "./conventions.js";

/** A larger file is not searched, and one with longer lines is minified. */
export const LARGEST_SOURCE = 1024 * 1024;
const MEAN_LINE_LENGTH = 300;

const { notOurs, generatedMark, noText, noLogic, test } = CODE_CONVENTIONS;

/** So many bytes of a file tell whether it is minified. */
const SAMPLE = 20_000;

export const isTest = (file: string): boolean => test.test(file);

export const readSource = ({ settings }: Tree, file: string): Spec => ({ ...readFile(settings, file), id: file });

function isWrittenByHand({ bytes, isOutput }: Spec): boolean {
  let rows = 1;
  for (let at = bytes.indexOf(10); at >= 0 && at < SAMPLE && rows < SAMPLE / MEAN_LINE_LENGTH; rows++)
    at = bytes.indexOf(10, at + 1);
  const isMinified = bytes.length > 1000 && Math.min(bytes.length, SAMPLE) / rows > MEAN_LINE_LENGTH;
  const start = bytes.toString("latin1", 0, 400);
  return !isOutput && !isMinified && (bytes.length > 400 || start.trim() !== "") && !generatedMark.test(start);
}

/** All that a search may bring. What looks like source and cannot be searched is named in a warning. */
export function sourceFiles(tree: Tree): Spec[] {
  const { settings } = tree;
  const { root, conventions, warn } = settings;
  const excludes = (path: string) => pathMatcher(notOurs)(path) || pathMatcher(conventions.lockFiles)(path);
  const whole = { ...settings, specRoots: [{ folder: root, includes: () => true, excludes }] };
  const unread: string[] = [];
  const files = walk(whole, (name) => !isMarkdown(name) && !noText.test(name));
  // A preset's templates speak of specs and tasks, and so would match any work.
  const presets = new Set(files.filter((file) => nameOf(file) === "preset.yaml").map(folderOf));
  const isOfPreset = (file: string) => presets.has(folderOf(file)) && /(?:\.njk|(?:preset|cases)\.yaml)$/.test(file);
  const sources = files.flatMap((file) => {
    if (tree.at(file) || isOfPreset(file)) return [];
    const read = attempt(
      () => readSource(tree, file),
      () => {},
    );
    const source = read && read.bytes.length <= LARGEST_SOURCE ? read : undefined;
    if (!source && !noLogic.test(file)) unread.push(file);
    return source && isWrittenByHand(source) ? source : [];
  });
  if (unread.length > 0)
    warn(`did not search these files, which are binary, not UTF-8 or over 1 MiB: ${listOf(unread, 5)}`);
  return sources;
}
