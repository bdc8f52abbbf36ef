import { fenceCloser } from "../base/fences.js";
import { escapePattern } from "../base/text.js";

/** How far into a file our marks are looked for. The instructions come before them. */
const HEAD_BYTES = 8192;

/** For each of our outputs, some bytes that it has, and the pattern that confirms it. */
const MARKS: readonly (readonly [string, RegExp])[] = [
  // The frames of a spec, as text or inside a provider's request.
  ["# [", /(?:^|")<!-- (.+?) -->(?:\r?\n|\\n)# \[\1\]/m],
  ["<specs", /(?:^|")<specs(?:_\d+)?>(?:\r?\n|\\n)<spec(?:_\d+)? id=/m],
  // The ground rules of the built-in presets, which stand even where there is no context.
  ["excerpts of", /^The context that follows holds excerpts of the project's specs/m],
  ["続くコンテキスト", /^続くコンテキストは、プロジェクトの仕様書からの抜粋です/m],
  ["brought by", /^\| spec +\| section +\|.*\| brought by +\|/],
  ['"seed_ids"', /^\{\s*"seed_ids":/],
  ['"context_markdown"', /^\{\s*"preset":/],
  ['"start_line"', /^\{\s*"(?:preset|hits|passages)":/],
  [".md:", /^[^\n]+\.md:\d+(?:-\d+)? {2}\S/],
];

const MAY_MATCH = new RegExp(MARKS.map(([text]) => escapePattern(Buffer.from(text).toString("latin1"))).join("|"));

/** An earlier result of ours holds specs as they once were, and would outrank them. One that a manual quotes is none. */
export function isOwnOutput(bytes: Buffer): boolean {
  const head = bytes.toString("latin1", 0, HEAD_BYTES);
  return (
    MAY_MATCH.test(head) &&
    MARKS.some(([, pattern]) => {
      const text = bytes.toString("utf8", 0, HEAD_BYTES);
      const at = text.search(pattern);
      return at >= 0 && fenceCloser(text.slice(0, at)) === "";
    })
  );
}
