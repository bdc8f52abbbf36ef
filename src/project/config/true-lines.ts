// A fault in a YAML file is told by its keys, and one in a template by the template's own lines. An editor needs the file's.

import { resolve } from "node:path";
import { cleanText } from "../../core/base/text.js";
import { textIfAny } from "../../core/files/read.js";

const KEY_PATH = String.raw`[a-z_]+(?:\.[\w-]+|\["[^"]+"\]|\[\d+\])*`;
const OF_TEMPLATE = new RegExp(String.raw`^ +(\S+\.ya?ml), ((?:${KEY_PATH}, )?${KEY_PATH}):(\d+):\d+$`, "gm");
const OF_KEY = new RegExp(`^ +(${KEY_PATH}) .*`, "gm");

/** The line of the last of some keys, each of which is looked for after the one before. Counted from 0. */
function lineOfKeys(rows: readonly string[], path: string): number {
  const keys = Array.from(path.matchAll(/\["([^"]+)"\]|([a-z][\w-]*)/gi), ([, quoted, plain]) => quoted ?? plain);
  return keys.reduce((from, key) => {
    const at = rows.findIndex(
      (row, line) =>
        line >= from &&
        row
          .replace(/["']/g, "")
          .split(/[\s{,]+/)
          .includes(`${key}:`),
    );
    return at < 0 ? from : at;
  }, -1);
}

/** The message with `FILE:LINE` after each place that it names in a YAML file. */
export function withTrueLines(message: string, root: string): string {
  const rowsOf = (file: string) => cleanText(textIfAny(resolve(root, file)) ?? "").split("\n");
  const placed = (row: string, file: string, line: number) => (line < 0 ? row : `${row} (${file}:${line + 1})`);
  const invalid = /^(\S+\.ya?ml) is not valid$/m.exec(message)?.[1];
  if (invalid) return message.replace(OF_KEY, (row, path) => placed(row, invalid, lineOfKeys(rowsOf(invalid), path)));
  return message.replace(OF_TEMPLATE, (row, file, path, own) => {
    const rows = rowsOf(file);
    const at = lineOfKeys(rows, path);
    return placed(row, file, at + (/:\s*\|[+\d-]*\s*(?:#.*)?$/.test(rows[at] ?? "") ? Number(own) : 0));
  });
}
