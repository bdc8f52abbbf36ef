import { remember } from "../../core/base/data.js";
import { DATA_ENDING, isDataFile, nameOf } from "../../core/base/names.js";
import { documentOf } from "../documents/document.js";
import type { Spec } from "../documents/spec.js";
import type { Snapshot } from "./snapshot.js";
import { resolveTarget } from "./targets.js";

/** The last part of a link's target, in any of the ways to write one, where that names a data file. */
const LINKED_NAME = new RegExp(
  String.raw`(?:\]\(<?|\]: |\[\[(?:file:)?)(?:[!-'*-Z\\^-\xff]{0,600}/)?([!-'*-.0-Z\\^-\xff]{1,300}${DATA_ENDING.source})\b`,
  "gi",
);

const linkedNames = new WeakMap<Buffer, string[]>();

/** To take each byte as a character is far quicker than to decode a whole tree. */
function namesIn(bytes: Buffer): string[] {
  return Array.from(bytes.toString("latin1").matchAll(LINKED_NAME), ([, name = ""]) =>
    Buffer.from(name, "latin1").toString(),
  );
}

/** All that can be searched or listed: the specs, and the data files that they link to. Few files are parsed for it. */
export function allSpecs(snapshot: Snapshot): readonly Spec[] {
  const isBoilerplate = snapshot.settings.conventions.is.boilerplate;
  const specs = [...snapshot.specs, ...snapshot.outerSpecs()];
  const known = new Set(specs.map(({ file }) => file));
  const names = new Set([...snapshot.dataFiles].filter((file) => !known.has(file) && !isBoilerplate(file)).map(nameOf));
  if (names.size === 0) return specs;
  const linking = specs.filter(({ bytes }) =>
    remember(linkedNames, bytes, () => namesIn(bytes)).some((name) => names.has(name)),
  );
  const linked = linking.flatMap((from) =>
    documentOf(from)
      .links(DATA_ENDING)
      .map(({ target }) => target.replace(/#.*/s, ""))
      .flatMap((target) => (isDataFile(target) && resolveTarget(snapshot, from, target)) || []),
  );
  return [...new Set([...specs, ...linked])];
}
