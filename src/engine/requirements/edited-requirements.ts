// A diff that edits a requirement may leave stale whatever cites it.

import { groupBy, highest } from "../../core/base/data.js";
import { isMarkdown } from "../../core/base/names.js";
import { type Diff, type DiffRow, type FileChange, runsOf } from "../../core/diff/diff.js";
import { documentOf } from "../documents/document.js";
import type { Spec } from "../documents/spec.js";
import type { Snapshot } from "../tree/snapshot.js";
import { isArchived } from "../tree/text-kinds.js";
import type { Citation } from "./citations.js";
import type { Requirement } from "./read-requirements.js";
import { meaningFinder, requirementsIn, requirementsOf } from "./requirement-index.js";
import { hintFor, mentionsIn } from "./requirement-mentions.js";

const BOUNDS = {
  /** Of a spec that a diff edits, the rows that are read, and the lines that come for citing what it edits. */
  editedRows: 2000,
  citers: 20,
};

/** The requirements of which a diff changes a line. A line is found by its text, so the diff need not be applied. */
export function editedRequirements(snapshot: Snapshot, changes: readonly FileChange[]): Requirement[] {
  return changes.flatMap((change) => {
    const spec = isMarkdown(change.file) && snapshot.at(change.file);
    if (!spec || requirementsIn(snapshot, spec).length === 0) return [];
    const { lines } = documentOf(spec);
    const byText = groupBy([...lines.keys()], (at) => [lines[at]?.trim()]);
    const nearest = ({ text, line }: DiffRow) =>
      highest(byText.get(text.trim()) ?? [], (at) => -Math.abs(at + 1 - line))[0];
    const edited = runsOf(change)
      .slice(0, BOUNDS.editedRows)
      .flatMap(({ at, rows }) => {
        // New line ends or another wrapping leave the same characters on both sides.
        const squeezed = (text: string) => text.replace(/\s+/g, "");
        const side = (mark: DiffRow["mark"]) =>
          squeezed(rows.flatMap((row) => (row.mark === mark ? row.text : [])).join(""));
        const others = { "+": side("-"), "-": side("+"), " ": "" };
        const real = rows.filter(({ mark, text }) => !others[mark].includes(squeezed(text)));
        return real.flatMap((row) => {
          const shortened = rows.find(
            ({ mark, text }) => mark === "+" && squeezed(text) !== "" && squeezed(row.text).startsWith(squeezed(text)),
          );
          // An indented line that is gone was a part of what stands before it.
          const before =
            row.mark === "-" && /^\s|^- \*\*(?:WHEN|THEN|AND|GIVEN)/.test(row.text) ? change.rows[at - 1] : undefined;
          return [row, shortened, before].flatMap((each) => (each ? (nearest(each) ?? []) : [])).slice(0, 1);
        });
      });
    return requirementsIn(snapshot, spec).filter(({ block }) =>
      edited.some((line) => block.start <= line && line < block.end),
    );
  });
}

/** The first lines of some specs that cite one of these requirements. Another feature's FR-003 is its own. */
export function citersOf(
  snapshot: Snapshot,
  wanted: readonly Requirement[],
  specs: readonly Spec[],
  all: readonly Requirement[],
) {
  const { conventions } = snapshot.settings;
  const [hint, meaningOf] = [hintFor(wanted, conventions), meaningFinder(snapshot, all)];
  return specs
    .flatMap((spec) => {
      const text = spec.bytes.toString();
      return mentionsIn(text, hint, conventions).flatMap((mention) => {
        const { requirements, isAmbiguous } = meaningOf(mention, { spec, text }, []);
        const requirement = !isAmbiguous && wanted.find((each) => requirements.includes(each));
        return requirement ? { spec, block: { start: mention.line - 1, end: mention.line }, requirement } : [];
      });
    })
    .slice(0, BOUNDS.citers);
}

export function citersOfEdited(snapshot: Snapshot, { files }: Diff): Citation[] {
  const edited = editedRequirements(
    snapshot,
    files.filter(({ isNew }) => !isNew),
  ).slice(0, BOUNDS.citers);
  if (edited.length === 0) return [];
  const live = snapshot.specs.filter((spec) => !isArchived(spec, snapshot.settings.conventions));
  return citersOf(snapshot, edited, live, requirementsOf(snapshot)).map(({ spec, block, requirement }) => ({
    spec,
    block,
    by: `the diff's edit of ${requirement.id}`,
  }));
}
