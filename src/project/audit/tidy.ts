// What can be done to the record with no judge.

import { AUDIT_FILE } from "../../core/files/own-output.js";
import { createRecord, type RecordData, readRecord, recordOf } from "../../engine/record/record-file.js";
import type { Workspace } from "../workspace.js";
import { changeRecord } from "./keeper.js";
import { openRecord } from "./open.js";

/** Creates an empty record, unless there is one. */
export const startRecord = (root: string): boolean => createRecord(root);

/** Resolves a merge conflict, and upgrades verdicts of version 1. It says what it did, if anything was needed. */
export async function tidyRecord(workspace: Workspace): Promise<string | undefined> {
  const before = readRecord(workspace.config.root);
  const countOld = (record?: RecordData) => record?.verdicts.filter(({ watches }) => !watches).length ?? 0;
  if (!before?.isConflicted && countOld(before) === 0) return undefined;
  const { snapshot } = await openRecord(workspace, undefined, {});
  await changeRecord(snapshot, {});
  if (before?.isConflicted) return `Resolved the merge conflict in ${AUDIT_FILE}, and kept the verdicts of both sides.`;
  return countOld(recordOf(snapshot)) < countOld(before)
    ? `Upgraded ${AUDIT_FILE}. Its verdicts now watch the code that they depend on.`
    : undefined;
}
