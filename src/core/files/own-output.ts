import { fenceCloser } from "../base/fences.js";

/** How far into a file our marks are looked for. The instructions come before them. */
const HEAD_BYTES = 8192;

/** Nobody saves a prompt under the ending of a program. */
export const OUTPUT_NAME =
  /(?:\.(?:md|markdown|mdx|json|ya?ml|txt|html?|sarif|log|xml|out|prompt|tmp)|(?:^|\/)[^./]*)$/i;

/** How some of our outputs start: as JSON, a table, a review, a page or SARIF. */
const START = new RegExp(
  [
    String.raw`^\{\s*"(?:seed_ids|preset|hits|passages)":`,
    String.raw`^\{\s*(?:"ok": \w+,\s*)?"(?:tasks|requirements)": \[\s*(?:\],\s*"(?:parts|gaps|features)"|\{\s*"seed":|\{\s*"id": .*\s*"file": .*\s*"start_line")`,
    String.raw`^[^\n]+\.md:\d+(?:-\d+)? {2}\S|^In the prompt, each with its lines|^\| spec +\| section +\|.*\| brought by +\||^.+\n\| requirement +\| line +\|`,
    String.raw`^(?:blocker|major|minor|unverified|stale-spec|broken|stale|unknown|unjudged)  .+:\d+\n  \| |^::\w+ .*title=(?:blocker|major|minor|unverified|stale-spec|broken|stale|unknown|unjudged)::`,
    `^<!doctype html>[^]{0,400}(?:<meta name="generator" content="iori-prompt">|<title>The trace of )`,
    String.raw`^\{[^]{0,300}"driver": \{\s*"name": "iori-prompt"`,
  ].join("|"),
  "y",
);

/** For each of the others, some bytes that it has, and the pattern that confirms it. */
const MARKS = [
  // The frames of a spec, as text or inside a provider's request.
  { sign: "# [", pattern: /(?:^|")<!-- (.+?) -->(?:\r?\n|\\n)# \[\1\]/m },
  { sign: "# File: ", pattern: /(?:^|")# File: .+?(?:\r?\n|\\n)\[(?:lines?|…) \d/m },
  { sign: "<specs", pattern: /(?:^|")<specs(?:_\d+)?>(?:\r?\n|\\n)<spec(?:_\d+)? id=/m },
  // The ground rules of the built-in presets, which stand even where there is no context.
  { sign: "excerpts of", pattern: /^The context that follows holds excerpts of the project's specs/m },
  { sign: "続くコンテキスト", pattern: /^続くコンテキストは、プロジェクトの仕様書からの抜粋です/m },
].map(({ sign, pattern }) => ({ sign: Buffer.from(sign).toString("latin1"), pattern }));

/** An earlier result of ours holds specs as they once were, and would outrank them. One that a manual quotes is none. */
export function isOwnOutput(bytes: Buffer): boolean {
  const head = bytes.toString("latin1", 0, HEAD_BYTES);
  return (
    head.search(START) === 0 ||
    MARKS.some(({ sign, pattern }) => {
      const text = head.includes(sign) ? bytes.toString("utf8", 0, HEAD_BYTES) : "";
      const at = text ? text.search(pattern) : -1;
      return at >= 0 && fenceCloser(text.slice(0, at)) === "";
    })
  );
}

export const AUDIT_FILE = "iori-prompt.audit.json";
