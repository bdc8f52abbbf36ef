// Reads and writes the audit record.
import { join } from "node:path";
import { byText, isMap } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines, messageOf } from "../../core/base/error.js";
import { cleanText, parseJson } from "../../core/base/text.js";
import { AUDIT_FILE } from "../../core/files/own-output.js";
import { statOf } from "../../core/files/paths.js";
import { readText } from "../../core/files/read.js";
import { writeWhole } from "../../core/files/write.js";
import { type RecordedOverride, type RecordedVerdict, validate } from "../../core/generated/audit.js";
import { checked } from "../../core/schema/faults.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";

const FORMAT_VERSION = 2;

export interface RecordData {
  readonly verdicts: readonly RecordedVerdict[];
  readonly overrides: readonly RecordedOverride[];
  /** The file has git's conflict markers, and this is what both sides hold. */
  readonly isConflicted?: boolean;
}

export const EMPTY_RECORD: RecordData = { verdicts: [], overrides: [] };

const CONFLICT = /^<{7}(?: .*)?\n([\s\S]*?)(?:^\|{7}(?: .*)?\n[\s\S]*?)?^={7}\n([\s\S]*?)^>{7}(?: .*)?$/gm;

function parsed(text: string): RecordData {
  const data = parseJson(text, AUDIT_FILE, "It is left as it is. Restore it from git, or delete it to start again.");
  if (isMap(data) && Number(data.format_version) > FORMAT_VERSION) {
    const fault = `${AUDIT_FILE} has format ${data.format_version}, which needs a newer iori-prompt`;
    throw new IoriPromptError("CONFIG_INVALID", lines(fault, "It is left as it is. Upgrade to read it."));
  }
  const fault = `${AUDIT_FILE} is not valid, and is left as it is`;
  const { verdicts, overrides = [] } = checked(validate, data, "CONFIG_INVALID", fault);
  return { verdicts, overrides };
}

const distinct = <Entry>(entries: readonly Entry[]) => [
  ...new Map(entries.map((each) => [JSON.stringify(each), each])).values(),
];

/** Undefined if there is no file. A file that cannot be read is an error. */
export function readRecord(root: string): RecordData | undefined {
  const path = join(root, AUDIT_FILE);
  if (!statOf(path)) return undefined;
  const text = cleanText(readText(path, AUDIT_FILE));
  if (text.search(CONFLICT) < 0) return parsed(text);
  const sides = ["$1", "$2"].map((side) => parsed(text.replace(CONFLICT, side)));
  return {
    verdicts: distinct(sides.flatMap(({ verdicts }) => verdicts)),
    overrides: distinct(sides.flatMap(({ overrides }) => overrides)),
    isConflicted: true,
  };
}

/** 1.2 comes before 1.10, on any machine. */
const sortKey = ({ file, id }: { file: string; id: string }) =>
  `${file}\0${id.replace(/\d+/g, (digits) => digits.padStart(9, "0"))}`;

function sorted<Entry>(entries: readonly Entry[], keyOf: (entry: Entry) => string): Entry[] {
  const keyed = entries.map((entry) => ({ entry, key: keyOf(entry) }));
  return keyed.sort((a, b) => byText(a.key, b.key)).map(({ entry }) => entry);
}

/** Each piece of evidence and each watch takes one line, so that a pull request's diff stays readable. */
function textOfRecord({ verdicts, overrides }: RecordData): string {
  const data = {
    format_version: FORMAT_VERSION,
    verdicts: sorted(verdicts, sortKey),
    overrides: sorted(overrides, ({ earlier, later }) => `${sortKey(earlier)}\0${sortKey(later)}`),
  };
  const inOneLine = (object: string) => object.replace(/\n */g, " ");
  return `${JSON.stringify(data, null, 2).replace(/\{\n {10}[\s\S]*?\n {8}\}/g, inOneLine)}\n`;
}

/** Creates an empty record. It gives false if there is one already. */
export const createRecord = (root: string): boolean =>
  writeWhole(join(root, AUDIT_FILE), textOfRecord(EMPTY_RECORD), "create");

/** Changes the record under a lock, so that two audits at once lose nothing. An unchanged record is not written. */
export async function updateRecord(root: string, change: (record: RecordData) => RecordData): Promise<RecordData> {
  const { lock } = await import("proper-lockfile");
  const release = await lock(join(root, AUDIT_FILE), {
    realpath: false,
    stale: 10_000,
    retries: { retries: 400, minTimeout: 10, maxTimeout: 100, randomize: true },
    onCompromised() {},
  }).catch((cause) => {
    throw new IoriPromptError("FILE_UNWRITABLE", `cannot lock ${AUDIT_FILE}: ${messageOf(cause)}`, { cause });
  });
  try {
    const before = readRecord(root) ?? EMPTY_RECORD;
    const { verdicts, overrides } = change(before);
    const text = textOfRecord({ verdicts, overrides });
    if (before.isConflicted || text !== textOfRecord(before)) writeWhole(join(root, AUDIT_FILE), text);
    return { verdicts, overrides };
  } finally {
    await release();
  }
}

/** The record of a request, if there is one. A trace or a prompt does without a damaged record, and warns. */
export const recordOf = perSnapshot(({ settings: { root, warn } }): RecordData | undefined =>
  attempt(
    () => readRecord(root),
    ({ message }) => warn(`no verdict is shown, because ${message}`),
  ),
);

const BY_RECORD = new Set<object>([recordOf]);

/** As `perSnapshot`, for what depends on the record. `useRecord` makes it start again. */
export function perRecord<Value>(make: (snapshot: Snapshot) => Value): (snapshot: Snapshot) => Value {
  const get = perSnapshot(make);
  BY_RECORD.add(get);
  return get;
}

/** From now on, the request sees this record. */
export function useRecord(snapshot: Snapshot, record: RecordData | undefined): void {
  for (const key of BY_RECORD) snapshot.derived.delete(key);
  snapshot.derived.set(recordOf, record);
}
