// How the record knows a requirement: by its words, so that it may be renumbered, moved or archived.
import { createHash } from "node:crypto";
import { groupBy, lazily, memoized, remember, toList } from "../../core/base/data.js";
import type { RecordedRequirement } from "../../core/generated/audit.js";
import { parseCache } from "../code/parse-cache.js";
import { maskSecrets } from "../privacy/secrets.js";
import { rawTextOf, type TextFile } from "../privacy/text-file.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsAmong, requirementsIn, requirementsOf } from "../requirements/requirement-index.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import type { RequirementPlace } from "./result.js";

export const shortHash = (text: string | Buffer): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 16);
export const withoutSpaces = (text: string): string => text.replace(/\s+/g, "");

const knownRows = parseCache<string[]>();
export const rawRowsOf = (file: TextFile): readonly string[] =>
  knownRows(file.bytes, () => rawTextOf(file).split("\n"));

const PROGRESS =
  "done|completed?|implemented|verified|pending|todo|in progress|not started|planned|完了|実装済み?|未着手";
/** What people change beside a requirement as work goes on, and what a Markdown formatter changes. */
const NOT_ITS_WORDS = [
  /^[\s>]*(?:[-+*]|\d+[.)]|#+)\s+(?:\[.\]\s*)?(?:#\d+ )?|^\s*\[.\]|<!--[\s\S]*?-->/gm,
  /[*_`\\✅✔✓☑⬜⏳🚧]|\ufe0f|-{3,}/gu,
  new RegExp(
    String.raw`^\s*(?:status|ステータス):.*|[([|]\s*(?:${PROGRESS})[\s\d:-]*(?:[)\]]|(?=\|))|\s[-—–] (?:${PROGRESS})\s*$`,
    "gim",
  ),
];

const hashes = new WeakMap<Requirement, string>();
const sourceTextOf = ({ spec, block }: Requirement) => rawRowsOf(spec).slice(block.start, block.end).join("\n");

export function wordsHashOf(requirement: Requirement): string {
  return remember(hashes, requirement, () => {
    const { id } = requirement;
    const text = sourceTextOf(requirement).normalize("NFKC");
    const bare = NOT_ITS_WORDS.reduce(
      (rest, pattern) => rest.replace(pattern, ""),
      /[a-z].*\d/i.test(id) ? text.replace(id, "") : text,
    );
    return shortHash(withoutSpaces(bare));
  });
}

/** The hash that a record of version 1 has. */
function firstWordsHashOf(requirement: Requirement): string {
  const { id } = requirement;
  const bare = sourceTextOf(requirement).replace(/^\W*(?:\[.\]\W*)?(?:\d+[.)]\s)?/, "");
  return shortHash(withoutSpaces(/\d/.test(id) && bare.startsWith(id) ? bare.slice(id.length) : bare));
}

const bothHashes = new WeakMap<Requirement, string[]>();
const hashesOf = (each: Requirement) =>
  remember(bothHashes, each, () => [...new Set([wordsHashOf(each), firstWordsHashOf(each)])]);

export const hasWords = (requirement: Requirement, words: string): boolean => hashesOf(requirement).includes(words);

/** A record is committed, so it is masked whatever the policy is. */
export const recordedNameOf = ({ settings }: Snapshot, requirement: Requirement): RecordedRequirement => ({
  file: requirement.spec.file,
  id: maskSecrets(requirement.id, settings).text,
  words: wordsHashOf(requirement),
});

export const placeNamed = ({ id, spec, block }: Requirement): RequirementPlace => ({
  id,
  file: spec.file,
  line: block.start + 1,
});

/** A name that means only this requirement, in any command. */
export const fullNameOf = ({ id, kind, spec, block, twins }: Requirement): string =>
  `${spec.file}#${(kind === "id" || kind === "criterion") && !twins?.length ? id : `L${block.start + 1}`}`;

const indexOf = perSnapshot((snapshot) => ({
  inFile: memoized(100_000, (file) => {
    const own = toList(snapshot.at(file)).flatMap((spec) => requirementsIn(snapshot, spec));
    return {
      byWords: groupBy(own, hashesOf),
      byId: groupBy(requirementsAmong(snapshot, toList(snapshot.at(file))), ({ id }) => [id]),
    };
  }),
  anywhere: lazily(() => groupBy(requirementsOf(snapshot), hashesOf)),
}));

/** The requirements that an entry may be about, the likeliest first. The last may have other words by now. */
export function requirementsMeant(snapshot: Snapshot, { file, id, words }: RecordedRequirement): Requirement[] {
  const { inFile, anywhere } = indexOf(snapshot);
  const { byWords, byId } = inFile(file);
  const alike = byWords.get(words) ?? anywhere().get(words) ?? [];
  const named = alike.filter((each) => each.id === id);
  // The ID of a listed requirement is only its line, which another one may have taken.
  return [...new Set([...named, ...alike, ...(byWords.has(words) ? [] : (byId.get(id) ?? []))])];
}
