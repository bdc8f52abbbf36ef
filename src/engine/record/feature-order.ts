// Which of two features came later. The date of a first commit often misleads, so only what the specs say counts.
import { join } from "node:path";
import { isMap, memoized } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { statOf } from "../../core/files/paths.js";
import { readJson } from "../../core/files/read.js";
import type { Spec } from "../documents/spec.js";
import { featureName, featureOf } from "../tree/features.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";

/** A feature's place in time: a date, or the numbers that its name starts with. Only two of one kind can be compared. */
const stampOf = perSnapshot(({ settings: { root } }) =>
  memoized(100_000, (path): { isDate: boolean; value: string } | undefined => {
    const [name, file] = [featureName(path), join(root, path, "spec.json")];
    const data =
      statOf(file) &&
      attempt(
        () => readJson(file, file),
        () => {},
      );
    const created = isMap(data) && typeof data.created_at === "string" ? data.created_at : name;
    const date = /(?<!\d)20\d\d-?\d\d-?\d\d(?:T[\d:]+)?/.exec(created)?.[0];
    if (date) return { isDate: true, value: date.replace(/\D/g, "") };
    const numbers = /^\D{0,6}?(\d+(?:[.-]\d+)*)(?![a-z\d])/i.exec(name)?.[1];
    return numbers ? { isDate: false, value: numbers.replace(/\d+/g, (digits) => digits.padStart(9, "0")) } : undefined;
  }),
);

/** `later` is of another feature than `earlier`, and nothing says that it is the older one. */
export function mayBeLater(snapshot: Snapshot, later: Spec, earlier: Spec): boolean {
  const [own, other] = [featureOf(snapshot, later).path, featureOf(snapshot, earlier).path];
  const [a, b] = [stampOf(snapshot)(own), stampOf(snapshot)(other)];
  return (
    own !== other &&
    (!a || !b || a.isDate !== b.isDate || a.value.slice(0, b.value.length) >= b.value.slice(0, a.value.length))
  );
}
