import { lazily } from "../../core/base/data.js";
import { placesInFiles } from "../../core/diff/diff.js";
import { type PlacedHazard, type Privacy, report } from "./policy.js";
import { looksRandom } from "./randomness.js";
import { type Hazard, invisibleIn, maskSecrets } from "./secrets.js";

/** A hunk's header quotes an earlier line of its file, with nothing around it that could tell a key's line from other data. */
const withoutEncodedHeadings = (diff: string) =>
  diff.replace(/^(@@+ [-+\d, ]+@@+) ([A-Za-z0-9+/]+={0,2})$/gm, (header, numbers, quoted) =>
    quoted.endsWith("=") || quoted.length > 40 || looksRandom(quoted) ? numbers : header,
  );

/** An attachment, a query or a diff, masked. A place in a diff is given as that in its file. */
export function maskText(name: string, given: string, privacy: Privacy): string {
  const isDiff = /^@@+ -\d/m.test(given);
  const text = isDiff && privacy.secrets !== "allow" ? withoutEncodedHeadings(given) : given;
  const masked = privacy.secrets === "allow" ? { text, secrets: [] } : maskSecrets(text, { ...privacy, isDiff });
  const places = lazily(() => (isDiff ? placesInFiles(text) : []));
  // A hunk's header may quote a line of its file, and stands for the line after it.
  const placed = (hazard: Hazard): PlacedHazard => ({
    file: name,
    ...hazard,
    ...(places()[hazard.line - 1] ?? places()[hazard.line]),
  });
  report(masked.secrets.map(placed), invisibleIn(text).map(placed), privacy);
  return masked.text;
}
