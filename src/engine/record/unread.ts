// Specs that the record speaks of, and that this run could not read. Their verdicts are kept, and must not pass a check.
import { join } from "node:path";
import { lazily, memoized } from "../../core/base/data.js";
import { nameOf } from "../../core/base/names.js";
import { statOf } from "../../core/files/paths.js";
import { notCheckedOut } from "../io/git/files.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { requirementsMeant } from "./identity.js";
import { recordOf } from "./record-file.js";

/** Gives why a file of the record was not read, or an empty text if it was read or is really gone. */
export const whyUnread = perSnapshot((snapshot) => {
  const { root } = snapshot.settings;
  const absent = lazily(() => notCheckedOut(root));
  return memoized(100_000, (file): string => {
    if (snapshot.at(file)) return "";
    const broken = snapshot.broken.get(file);
    if (broken) return broken.message;
    if (statOf(join(root, file))) return `${file} has verdicts, but the config does not take it as a spec`;
    return absent().some((path) => `${file}/`.startsWith(`${path}/`))
      ? `${file} has verdicts, but is not checked out`
      : "";
  });
});

/** Why an audit of the whole project cannot see all of its requirements. */
export function unreadSpecs(snapshot: Snapshot): string[] {
  const { conventions } = snapshot.settings;
  const recorded = new Set(recordOf(snapshot)?.verdicts.map(({ file }) => file));
  const mayHaveSome = (file: string) =>
    /^(?:spec|requirements)\./i.test(nameOf(file)) || conventions.kits.some((kit) => kit.hasRequirements(file));
  const files = new Set([...recorded, ...[...snapshot.broken.keys()].filter(mayHaveSome)]);
  // A file that the config now leaves out was dropped on purpose.
  const isLeftOut = (file: string) => !snapshot.broken.has(file) && statOf(join(snapshot.settings.root, file));
  return [...files].flatMap((file) => (!snapshot.at(file) && !isLeftOut(file) && whyUnread(snapshot)(file)) || []);
}

/** A requirement that is no longer recognised looks like one that was removed. If it was broken, that must not go unsaid. */
export function warnOfLostBroken(snapshot: Snapshot): void {
  const broken = (recordOf(snapshot)?.verdicts ?? []).filter(({ verdict }) => verdict === "broken");
  const lost = broken.filter(
    (entry) => requirementsMeant(snapshot, entry).length === 0 && !whyUnread(snapshot)(entry.file),
  );
  for (const { id, file } of lost)
    snapshot.settings.warn(
      `${id} of ${file} was broken, and is no longer a requirement. The next audit drops its verdict`,
    );
}
