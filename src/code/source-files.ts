// The project's source files: which of them may come unasked, and reading them.
import { resolve } from "node:path";
import { attempt } from "../base/error.js";
import { pathMatcher } from "../base/glob.js";
import { isMarkdown } from "../base/names.js";
import { listOf } from "../base/near-match.js";
import { statOf } from "../files/paths.js";
import { walk } from "../files/walk.js";
import { readFile, type Tree } from "../graph/tree.js";
import { CODE_BOUNDS } from "../select/weights.js";
import type { Spec } from "../specs/spec.js";
import { CODE_CONVENTIONS } from "./conventions.js";

/** A file of code is read as a spec is, and its path is its ID. */
export type Source = Spec;

const { notOurs, generatedMark, noText, noLogic, test } = CODE_CONVENTIONS;

export const isTest = (file: string): boolean => test.test(file);

export const readSource = ({ settings }: Tree, file: string): Source => ({ ...readFile(settings, file), id: file });

function isWrittenByHand({ bytes, isOutput }: Source): boolean {
  const start = bytes.toString("latin1", 0, 20_000);
  const isMinified = start.length > 1000 && start.length / start.split("\n").length > CODE_BOUNDS.meanLineLength;
  return !isOutput && !isMinified && start.trim() !== "" && !generatedMark.test(start.slice(0, 400));
}

/** All that a search may bring. What looks like source and cannot be searched is named in a warning. */
export function sourceFiles(tree: Tree): Source[] {
  const { settings } = tree;
  const { root, conventions, warn } = settings;
  const excludes = (path: string) => pathMatcher(notOurs)(path) || pathMatcher(conventions.lockFiles)(path);
  const whole = { ...settings, specRoots: [{ folder: root, includes: () => true, excludes }] };
  const unread: string[] = [];
  const sources = walk(whole, (name) => !isMarkdown(name) && !noText.test(name)).flatMap((file) => {
    if (tree.at(file)) return [];
    const isSmall = (statOf(resolve(root, file))?.size ?? 0) <= CODE_BOUNDS.fileBytes;
    const source = isSmall
      ? attempt(
          () => readSource(tree, file),
          () => {},
        )
      : undefined;
    if (!source && !noLogic.test(file)) unread.push(file);
    return source && isWrittenByHand(source) ? source : [];
  });
  if (unread.length > 0)
    warn(`did not search these files, which are binary, not UTF-8 or over 1 MiB: ${listOf(unread, 5)}`);
  return sources;
}
