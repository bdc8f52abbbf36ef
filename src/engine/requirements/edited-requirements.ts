// A diff that edits a requirement may leave stale whatever cites it.

import { isMarkdown } from "../../core/base/names.js";
import { type FileChange, rowsOf } from "../../core/diff/diff.js";
import { BOUNDS } from "../../core/select/weights.js";
import { documentOf } from "../documents/document.js";
import { homeOf } from "../tree/features.js";
import { roleFinder } from "../tree/roles.js";
import { isArchived } from "../tree/text-kinds.js";
import type { Tree } from "../tree/tree.js";
import type { Citation } from "./citations.js";
import { hintFor, mentionsIn } from "./requirement-mentions.js";
import { type Requirement, requirementsIn } from "./requirements.js";

/** The requirements of which a diff changes a line. A line is found by its text, so the diff need not be applied. */
export function editedRequirements(tree: Tree, changes: ReadonlyMap<string, FileChange>): Requirement[] {
  const roleOf = roleFinder(tree.settings);
  return [...changes].flatMap(([file, change]) => {
    const spec = isMarkdown(file) && tree.at(file);
    if (!spec) return [];
    const { lines } = documentOf(spec);
    const rows = rowsOf(change);
    const nearest = (text: string, line: number) => {
      const alike = [...lines.keys()].filter((at) => lines[at]?.trim() === text.trim());
      return alike.sort((a, b) => Math.abs(a + 1 - line) - Math.abs(b + 1 - line))[0];
    };
    const edited = rows.slice(0, BOUNDS.editedRows).flatMap(({ mark, text, line }, at) => {
      if (mark === " " || text.trim() === "") return [];
      if (lines[line - 1] === text) return line - 1;
      // An indented line that is gone was a part of what stands before it.
      const before = mark === "-" && /^\s|^- \*\*(?:WHEN|THEN|AND|GIVEN)/.test(text) && rows[at - 1];
      return nearest(text, line) ?? (before && before.mark === " " ? (nearest(before.text, before.line) ?? []) : []);
    });
    return requirementsIn(spec, tree.settings.conventions, roleOf(spec) === "req").filter(({ block }) =>
      edited.some((line) => block.start <= line && line < block.end),
    );
  });
}

/** The lines that cite what a diff edits. Another feature's FR-003 is its own. */
export function citersOfEdited(tree: Tree, changes: ReadonlyMap<string, FileChange>): Citation[] {
  const { conventions } = tree.settings;
  const isWritten = ({ spec }: Requirement) =>
    !/^(?:new file|--- \/dev\/null)/m.test(changes.get(spec.file)?.text ?? "");
  const edited = editedRequirements(tree, changes).filter(isWritten).slice(0, BOUNDS.references.other);
  if (edited.length === 0) return [];
  const hint = hintFor(edited, conventions);
  const citations = tree.specs.flatMap((spec) => {
    const mayMean = ({ spec: own, keys: [key = ""] }: Requirement) =>
      key.startsWith("AC")
        ? own === spec
        : !homeOf(tree, own) ||
          homeOf(tree, own) === homeOf(tree, spec) ||
          (!homeOf(tree, spec) && !/^[A-Z]/.test(key));
    const meant = isArchived(spec, conventions) ? [] : edited.filter(mayMean);
    return (meant.length > 0 ? mentionsIn(spec.bytes.toString(), hint, conventions) : []).flatMap(
      ({ keys: meanings, line }) => {
        const cited = meant.find(({ keys }) => keys.some((key) => meanings.includes(key)));
        return cited ? { spec, block: { start: line - 1, end: line }, by: `the diff's edit of ${cited.id}` } : [];
      },
    );
  });
  return citations.slice(0, BOUNDS.citers);
}
