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
export function withTrueLines(
  message: string,
  root: string,
  originOf: (preset: string, key: string) => string | undefined,
): string {
  const rowsOf = (file: string) => cleanText(textIfAny(resolve(root, file)) ?? "").split("\n");
  const placed = (row: string, file: string, line: number) => (line < 0 ? row : `${row} (${file}:${line + 1})`);
  const headline = message.split("\n", 1)[0] as string;
  const [, kind, preset = ""] = /^the (input|output) schema of preset (\S+) is not valid$/.exec(headline) ?? [];
  const origin = kind ? `(${originOf(preset, `${kind}_schema`)})` : headline;
  // A preset's origin is its own file, or the config and the keys that lead to it there.
  const [, file = "", within = ""] =
    /^(\S+\.ya?ml) is not valid$/.exec(origin) ?? /\(([^(),]+\.(?:ya?ml|json))(?:, ([^()]+))?\)/.exec(origin) ?? [];
  const lineOf = (path: string) => lineOfKeys(rowsOf(file), `${within}.${kind ? `${kind}_schema.` : ""}${path}`);
  if (file && /extends the unknown|cycle of extends/.test(headline))
    return message.replace(headline, (row) => placed(row, file, lineOf("extends")));
  if (file && headline.endsWith("is not valid"))
    return message.replace(OF_KEY, (row, path) => placed(row, file, lineOf(path)));
  return message.replace(OF_TEMPLATE, (row, file, path, own) => {
    const rows = rowsOf(file);
    const at = lineOfKeys(rows, path);
    return placed(row, file, at + (/:\s*\|[+\d-]*\s*(?:#.*)?$/.test(rows[at] ?? "") ? Number(own) : 0));
  });
}
