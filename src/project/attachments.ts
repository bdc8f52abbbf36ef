import { resolve } from "node:path";
import { IoriPromptError, lines } from "../base/error.js";
import { checkGlob } from "../base/glob.js";
import { enforce } from "../base/limits.js";
import { listOf } from "../base/near-match.js";
import { cleanText, estimateTokens, fenceFor, oneLine, utf8Length } from "../base/text.js";
import { pathFrom, statOf } from "../files/paths.js";
import { expectReadable } from "../files/reach.js";
import { readText } from "../files/read.js";
import type { ContextItem } from "../generated/context-bundle.js";
import type { SpecSettings } from "../graph/settings.js";
import { DIFF_ID } from "../select/work.js";
import type { Diff } from "../specs/diff.js";
import { reasonToOmit } from "./brief.js";

/** Code or a diff to put in a prompt: a path or glob, or a text with the name to show for it. */
export type Attachment = string | { name: string; text: string };

/** The files that a path or glob names, from the first of the bases that has any. */
export async function expand(pattern: string, bases: readonly string[]): Promise<string[]> {
  checkGlob(pattern);
  for (const base of bases) {
    // A name such as `[id].tsx` is a path before it is a glob.
    if (statOf(resolve(base, pattern))?.isDirectory() === false) return [resolve(base, pattern)];
    const { glob } = await import("tinyglobby");
    const ignore = ["**/node_modules/**", "**/.git/**"];
    const paths = await glob(pattern, { cwd: base, absolute: true, dot: true, followSymbolicLinks: false, ignore });
    enforce("tree", paths.length, `"${pattern}"`);
    if (paths.length > 0) return paths.map((path) => resolve(path)).sort();
  }
  return [];
}

/** The same for patterns that were asked for, each of which must name a file. */
export async function expandAll(patterns: readonly string[], { bases }: SpecSettings): Promise<string[]> {
  const found = await Promise.all(patterns.map((pattern) => expand(pattern, bases)));
  const missing = patterns.find((_, i) => found[i]?.length === 0);
  if (missing === undefined) return found.flat();
  throw new IoriPromptError(
    "FILE_UNREADABLE",
    lines(`no file matches "${missing}"`, `Looked in ${bases.join(" and ")}.`),
  );
}

export function attachmentItem(file: string, text: string): ContextItem {
  enforce("file", utf8Length(text), file);
  if (text.trim() === "") throw new IoriPromptError("USAGE", `the attachment ${file} is empty`);
  const fence = fenceFor(text);
  const language = file === DIFF_ID || /^(diff --git|--- )/.test(text) ? "diff" : (/\.(\w+)$/.exec(file)?.[1] ?? "");
  const [heading, body] = [`## ${oneLine(file)}`, `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`];
  const sections = [{ rule_id: "attachment", heading, level: 2, body, approx_tokens: estimateTokens(heading, body) }];
  return { id: file, file, kind: "", scope: "", role: "code", distance: 0, title: file, via: "attached", sections };
}

export async function readAttachments(
  attachments: readonly Attachment[],
  settings: SpecSettings,
): Promise<ContextItem[]> {
  const items: ContextItem[] = [];
  const seen = new Set<string>();
  for (const attachment of attachments) {
    if (typeof attachment !== "string") items.push(attachmentItem(attachment.name, cleanText(attachment.text)));
    for (const path of typeof attachment === "string" ? await expandAll([attachment], settings) : []) {
      const file = pathFrom(settings.root, path);
      expectReadable(settings, path, file);
      if (!seen.has(file)) items.push(attachmentItem(file, readText(path, file)));
      seen.add(file);
    }
  }
  return items;
}

/** The diff as an attachment, less lock files and binaries, which are named in their place. */
export function diffItem({ header, files }: Diff, { conventions, warn }: SpecSettings): ContextItem {
  const reasons = files.map((change) => reasonToOmit(change, conventions));
  const omitted = files.flatMap(({ file }, index) => (reasons[index] ? `${file} (${reasons[index]})` : []));
  if (omitted.length > 0) warn(`left out of the diff: ${listOf(omitted)}`);
  const note = omitted.length > 0 ? [`Also changed, and left out: ${omitted.join(", ")}`] : [];
  const texts = [header, ...note, ...files.flatMap(({ text }, index) => (reasons[index] ? [] : text))];
  return attachmentItem(DIFF_ID, texts.filter(Boolean).join("\n"));
}
