// The file in which an audit's verdicts are kept.

import { join } from "node:path";
import { byText, isMap } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { parseJson } from "../../core/base/text.js";
import { statOf } from "../../core/files/paths.js";
import { readText } from "../../core/files/read.js";
import { writeWhole } from "../../core/files/write.js";
import { type RecordedVerdict, validate } from "../../core/generated/audit.js";
import { checked } from "../../core/schema/faults.js";

export const AUDIT_FILE = "iori-prompt.audit.json";

/** With no file there is no record. One that cannot be read is an error. */
export function readRecord(root: string): readonly RecordedVerdict[] | undefined {
  const path = join(root, AUDIT_FILE);
  if (!statOf(path)) return undefined;
  const refusal = (fault: string, hint: string) =>
    new IoriPromptError("CONFIG_INVALID", lines(`${AUDIT_FILE} ${fault}`, `It is left as it is. ${hint}`));
  const text = readText(path, AUDIT_FILE);
  if (/^(?:<{7}|>{7})(?: |$)/m.test(text))
    throw refusal("has the markers of a merge conflict", "Keep either side: what is then stale is judged again.");
  const data = parseJson(text, AUDIT_FILE, "It is left as it is. Restore it, or delete it to start again.");
  if (isMap(data) && Number(data.format_version) > 1)
    throw refusal(`has format ${data.format_version}, which needs a newer iori-prompt`, "Upgrade to read it.");
  return checked(validate, data, "CONFIG_INVALID", `${AUDIT_FILE} is not valid, and is left as it is`).verdicts;
}

/** 1.2 comes before 1.10, on any machine. */
const sortKey = (text: string) => text.replace(/\d+/g, (digits) => digits.padStart(9, "0"));

export function writeRecord(root: string, all: readonly RecordedVerdict[]): void {
  const verdicts = all.toSorted((a, b) => byText(a.file, b.file) || byText(sortKey(a.id), sortKey(b.id)));
  writeWhole(join(root, AUDIT_FILE), `${JSON.stringify({ format_version: 1, verdicts }, null, 2)}\n`);
}
