// Where we looked, which file nearly qualified, and the lines of config that would teach us to read it.

import { highest } from "../../core/base/data.js";
import { lines } from "../../core/base/error.js";
import { folderOf, nameOf, stemOf } from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import { escapePattern, plural } from "../../core/base/text.js";
import type { Spec } from "../documents/spec.js";
import { textOf } from "../privacy/text-file.js";
import type { Snapshot } from "../tree/snapshot.js";

/** The file with the most lines that match, and the start of the ID that those have, if they have one. */
function nearest({ settings: { conventions } }: Snapshot, specs: readonly Spec[], sign: RegExp) {
  const rows = (spec: Spec) => spec.bytes.toString().match(sign) ?? [];
  const [spec] = highest(
    specs.filter(({ file }) => !conventions.is.directions(file)),
    (each) => rows(each).length,
  );
  const prefix = spec && /^\W*([A-Za-z][A-Za-z_~-]*?[-_~])\d/m.exec(rows(spec).join("\n"))?.[1];
  return spec && rows(spec).length > 0
    ? { file: spec.file, ids: prefix ? `, ids: '${escapePattern(prefix)}\\d+'` : "" }
    : undefined;
}

function advice(key: string, looked: string, near: ReturnType<typeof nearest>, snapshot: Snapshot): string[] {
  const { file = `docs/features/NAME/${key}.md`, ids = "" } = near ?? {};
  const { is } = snapshot.settings.conventions;
  const aside = is.archived(file)
    ? ", but is archived"
    : is.boilerplate(file)
      ? ", but lies among templates or a tool's files"
      : "";
  const features = folderOf(folderOf(file)) ? `features: ${JSON.stringify(`${folderOf(folderOf(file))}/*`)}, ` : "";
  return [
    looked,
    `${near ? `${file} comes nearest${aside}.` : "No file comes near."} To describe your own layout, put this in iori_spec_config.yaml:`,
    "prompt:",
    "  context:",
    "    toolkits:",
    `      - { name: ours, ${features}${key}: { files: ${JSON.stringify(nameOf(file))}${ids} } }`,
  ];
}

export function whyNoTasks(snapshot: Snapshot, specs: readonly Spec[]): string[] {
  const near = nearest(
    snapshot,
    specs,
    /^\s*(?:[-*+] \[.\]|\|.*\|\W*(?:done|to ?do|open|in progress|shipped|完了|未着手)\W*\||\| *[A-Z]+-\d+ *\|).*/gim,
  );
  const data = [...snapshot.dataFiles].filter(
    (file) => /(?:task|stor|ticket|todo)[^/]*$/i.test(file) && !snapshot.settings.conventions.is.boilerplate(file),
  );
  const looked = `Looked in ${plural(specs.length, "file")} for boxes, labels such as T001 and tables with a status: in tasks.md, todo.md, plan.md, and under a heading such as Tasks.`;
  return [
    ...advice("tasks", looked, near, snapshot),
    ...(data.length > 0 ? [`A pack's reader would be needed for ${listOf(data, 3)}.`] : []),
  ];
}

/** A heading that has a list under it and sounds as if that were of requirements. */
const LIST_HEADING =
  /^#+ +(?:[\d.]+ )?((?:[\p{L} -]*(?:requirement|criteria|behaviou?r|rules|must)|\p{L}*(?:要件|基準|条件))[\p{L} ]*?) *\n+ *(?:[-*+]|\d+\.|\*\*)/gimu;

export function noRequirementsText(snapshot: Snapshot, specs: readonly Spec[]): string {
  const others = specs.filter(({ file }) => !/^(?:plan|tasks|todo)$/i.test(stemOf(file)));
  const byWords = nearest(
    snapshot,
    others,
    /^\W{0,8}[A-Za-z][A-Za-z_~-]*[-_~]\d.*|^.*(?:\b(?:MUST|SHALL|shall)\b|なければならない).*/gm,
  );
  const near = byWords?.ids ? byWords : (nearest(snapshot, others, LIST_HEADING) ?? byWords);
  const spec = near && snapshot.at(near.file);
  const text = spec ? textOf(spec) : "";
  const [, heading = "Requirements"] =
    [...text.matchAll(LIST_HEADING)][0] ?? /^#+ +([\p{L} ]+?) *\n+ *(?:[-*+]|\d+\.) /mu.exec(text) ?? [];
  const ids = near?.ids || `, headings: ${JSON.stringify(heading)}`;
  const looked = `Looked in ${plural(specs.length, "file")} for IDs such as FR-001, numbered criteria, "Requirement:" headings and the lists of known toolkits.`;
  return lines("no requirements were found", ...advice("requirements", looked, near && { ...near, ids }, snapshot));
}
