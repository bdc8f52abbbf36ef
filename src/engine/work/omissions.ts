// Why a changed file is in no prompt.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { FileChange, LeftOutFile } from "../../core/diff/diff.js";
import { statOf } from "../../core/files/paths.js";
import { readStart } from "../../core/files/read.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import { NOTEBOOK, oursRule } from "../code/ours.js";
import { LARGEST_SOURCE } from "../code/source-files.js";
import { attributesOf, ignoredAmong } from "../io/git/files.js";
import { FILTERED } from "../io/private-files.js";
import { mayRead } from "../io/reach.js";
import type { SpecSettings } from "../tree/settings.js";

export const NOT_UTF8 = "not UTF-8";
const SUBMODULE = "a submodule, whose own changes must be reviewed inside it";
const MARKED_BINARY = "text that .gitattributes marks as -diff or binary";
const TOO_LARGE = "text of over 1 MiB";

/** A person wrote it and we could not show it, so a review of nothing else is no pass. */
export const isUnseenWork = ({ why }: LeftOutFile): boolean =>
  [NOT_UTF8, SUBMODULE, MARKED_BINARY, TOO_LARGE, FILTERED, NOTEBOOK].includes(why);

const START_BYTES = 20_000;

/** The start of a changed file: from the diff where that has it, and else from the disk. */
function startOf({ file, rows }: FileChange, settings: SpecSettings): Buffer {
  const kept = rows.filter(({ mark }) => mark !== "-");
  const path = join(settings.root, file);
  const isOnDisk = lstatSync(path, { throwIfNoEntry: false })?.isFile() && mayRead(settings, path);
  const isWhole = (kept[0] ?? rows[0])?.line === 1 && (!isOnDisk || rows.every(({ mark }) => mark !== " "));
  if (isWhole)
    return Buffer.from(
      (kept.length > 0 ? kept : rows)
        .slice(0, 400)
        .map(({ text }) => text)
        .join("\n"),
    );
  return isOnDisk ? readStart(path, START_BYTES) : Buffer.alloc(0);
}

/** Git calls some texts binary. */
function kindOfBinary(file: string, start: Buffer, root: string): string {
  if (/^(?:fffe|feff)/.test(start.toString("hex", 0, 2))) return NOT_UTF8;
  if (start.length === 0 || start.includes(0) || CODE_CONVENTIONS.noText.test(file)) return "binary";
  if (attributesOf(root, [file], ["diff"]).get(file)?.diff === "unset") return MARKED_BINARY;
  return (statOf(join(root, file))?.size ?? 0) > LARGEST_SOURCE ? TOO_LARGE : "binary";
}

/** Gives why each of a diff's files is left out, if it is. Their paths start at the project root. */
export function omissionFinder(
  files: readonly FileChange[],
  settings: SpecSettings,
): (change: FileChange) => string | undefined {
  const rule = oursRule(
    settings,
    files.map(({ file }) => file),
  );
  // Such a file was taken out of git to keep it private, and its removal would show all of it.
  const gone = files.filter(({ text }) => /^\+\+\+ \/dev\/null/m.test(text)).map(({ file }) => file);
  const ignored = new Set(ignoredAmong(settings.root, gone));
  return (change) => {
    const { file, text, isBinary } = change;
    if (/^(?:index \S+|(?:new|deleted) file mode) 160000$/m.test(text.slice(0, 1000))) return SUBMODULE;
    const why = ignored.has(file) ? "ignored by git now" : rule.ofPath(file);
    if (why) return why;
    const start = startOf(change, settings);
    return isBinary ? kindOfBinary(file, start, settings.root) : rule.ofText(file, start);
  };
}
