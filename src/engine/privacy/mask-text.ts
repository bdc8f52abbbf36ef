import { lazily } from "../../core/base/data.js";
import { isProse } from "../../core/base/names.js";
import { placesInFiles } from "../../core/diff/diff.js";
import { type PlacedHazard, type Privacy, report } from "./policy.js";
import { looksRandom } from "./randomness.js";
import { type Hazard, invisibleIn, maskSecrets } from "./secrets.js";

/** A hunk's header quotes an earlier line of its file, which may be the short last line of a key. Longer ones are masked. */
const withoutKeyTails = (diff: string) =>
  diff.replace(/^(@@+ [-+\d, ]+@@+) ([A-Za-z0-9+/]{1,40}={0,2})$/gm, (header, numbers, quoted) =>
    quoted.endsWith("=") || looksRandom(quoted) ? numbers : header,
  );

/** Which lines of a file or a diff are code. In a diff, a commit's message and the changes of documents are not. */
export function codeLinesOf(text: string): true | ((line: number) => boolean) {
  if (!/^@@+ -\d/m.test(text)) return true;
  const [rows, places] = [lazily(() => text.split("\n")), lazily(() => placesInFiles(text))];
  return (line) => {
    const place = places()[rows()[line - 1]?.startsWith("@@") ? line : line - 1];
    return place !== undefined && !isProse(place.file);
  };
}

/** Masks an attachment, a query or a diff. A warning about a diff names the line in the changed file. */
export function maskText(name: string, given: string, privacy: Privacy, isFile = false): string {
  const isDiff = /^@@+ -\d/m.test(given);
  const text = isDiff && privacy.secrets !== "allow" ? withoutKeyTails(given) : given;
  const places = lazily(() => (isDiff ? placesInFiles(text) : []));
  const isCode = (isDiff || (isFile && !isProse(name))) && codeLinesOf(text);
  const masked =
    privacy.secrets === "allow" ? { text, secrets: [] } : maskSecrets(text, { ...privacy, isDiff, isCode });
  // A hunk's header may quote a line of its file, and stands for the line after it.
  const placed = (hazard: Hazard): PlacedHazard => ({
    file: name,
    ...hazard,
    ...(places()[hazard.line - 1] ?? places()[hazard.line]),
  });
  report(masked.secrets.map(placed), invisibleIn(text).map(placed), privacy);
  return masked.text;
}
