import { isAbsolute, sep } from "node:path";
import type { DataMap } from "../../core/base/data.js";
import { enforce } from "../../core/base/limits.js";
import { isMarkdown } from "../../core/base/names.js";
import { isOwnOutput, OUTPUT_NAME } from "../../core/files/own-output.js";
import { readBytes } from "../../core/files/read.js";
import { type Masking, type TextFile, textFile, textOf } from "../privacy/text-file.js";
import type { Format } from "./document.js";
import { headOf, splitFrontMatter } from "./front-matter.js";
import type { TaskStyle } from "./statuses.js";

/** A file that has been read, and not yet parsed. */
export interface SpecFile extends TextFile {
  readonly meta: DataMap;
  /** Why its front matter gave no fields. */
  readonly fault?: string;
  /** It is an earlier result of ours. */
  readonly isOutput?: boolean;
  /** Where a pack's reader has taken it. */
  readonly format?: Format;
  /** Where a toolkit or a reader has said how its tasks look. */
  readonly style?: TaskStyle;
}

/** A file with the ID that it has among the others of its tree. */
export interface Spec extends SpecFile {
  readonly id: string;
}

export const markdownOf = (spec: TextFile) => splitFrontMatter(textOf(spec), spec.file);

export function specFileOf(file: string, bytes: Buffer, masking: Masking): SpecFile {
  const head = isMarkdown(file) ? headOf(bytes) : undefined;
  const { meta, fault } = head ? markdownOf(textFile(file, head, masking)) : { meta: {}, fault: undefined };
  return {
    file,
    bytes,
    content: textFile(file, bytes, masking).content,
    meta,
    fault,
    isOutput: OUTPUT_NAME.test(file) && isOwnOutput(bytes),
  };
}

export function readSpecFile(root: string, file: string, masking: Masking): SpecFile {
  const bytes = readBytes(isAbsolute(file) ? file : root + sep + file, file, "file", "spec");
  if (bytes.length > 100_000) {
    const rows = bytes.toString("latin1").split(/\r\n?|\n/, 100_002);
    enforce("lines", rows.length - 1, file);
    // Such runs of spaces take the tokenizer many seconds.
    for (const row of rows)
      if (row.length > 1000) enforce("indent", /^[ \t]*(?=[-+*\d])/.exec(row)?.[0].length ?? 0, file);
  }
  return specFileOf(file, bytes, masking);
}
