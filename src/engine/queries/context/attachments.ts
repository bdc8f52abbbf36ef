import { attempt, IoriPromptError, lines } from "../../../core/base/error.js";
import { enforce } from "../../../core/base/limits.js";
import { listOf } from "../../../core/base/near-match.js";
import { cleanText, estimateTokens, fenceFor, oneLine, utf8Length } from "../../../core/base/text.js";
import { type Diff, leftOutNames } from "../../../core/diff/diff.js";
import { pathFrom } from "../../../core/files/paths.js";
import { readText } from "../../../core/files/read.js";
import type { ContextItem } from "../../../core/generated/context-bundle.js";
import { DIFF_ID } from "../../../core/select/work.js";
import { expandAsked, warnOfSkipped, withoutWithheld } from "../../io/expand.js";
import { expectReadable } from "../../io/reach.js";
import { maskText } from "../../privacy/mask-text.js";
import type { SpecSettings } from "../../tree/settings.js";

/** Code or a diff to put in a prompt: a path or glob, or a text with the name to show for it. */
export type Attachment = string | { name: string; text: string };

export function attachmentItem(file: string, text: string): ContextItem {
  enforce("file", utf8Length(text), file);
  if (text.trim() === "") throw new IoriPromptError("USAGE", `the attachment ${file} is empty`);
  const fence = fenceFor(text);
  const language = file === DIFF_ID || /^(diff --git|--- )/.test(text) ? "diff" : (/\.(\w+)$/.exec(file)?.[1] ?? "");
  const [heading, body] = [`## ${oneLine(file)}`, `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`];
  const sections = [{ rule_id: "attachment", heading, level: 2, body, approx_tokens: estimateTokens(heading, body) }];
  return { id: file, file, kind: "", scope: "", role: "code", distance: 0, title: file, via: "attached", sections };
}

/** The texts of the files that a path or glob names. Of a folder or a glob, only those that could be meant. */
async function filesFor(pattern: string, settings: SpecSettings): Promise<{ name: string; text: string }[]> {
  const { paths, isSingle } = await expandAsked(pattern, settings.bases);
  const read = (path: string) => {
    const name = pathFrom(settings.root, path);
    expectReadable(settings, path, name);
    return { name, text: readText(path, name) };
  };
  if (isSingle) return paths.map(read);

  const unreadable: string[] = [];
  const files = withoutWithheld(paths, pattern, settings).flatMap(
    (path) =>
      attempt(
        () => read(path),
        () => unreadable.push(path),
      ) ?? [],
  );
  if (unreadable.length > 0) warnOfSkipped(unreadable, pattern, "binary, not UTF-8 or too large", settings);
  const filled = files.filter(({ text }) => text.trim() !== "");
  if (filled.length > 0) return filled;
  throw new IoriPromptError(
    "FILE_UNREADABLE",
    lines(`"${pattern}" has no text to attach`, "To attach an ignored file, name it alone."),
  );
}

export async function readAttachments(
  attachments: readonly Attachment[],
  settings: SpecSettings,
): Promise<ContextItem[]> {
  const items: ContextItem[] = [];
  const seen = new Set<string>();
  for (const attachment of attachments) {
    const isPath = typeof attachment === "string";
    for (const { name, text } of isPath ? await filesFor(attachment, settings) : [attachment]) {
      if (isPath && seen.has(name)) continue;
      seen.add(name);
      items.push(attachmentItem(name, maskText(name, cleanText(text), settings, true)));
    }
  }
  return items;
}

/** The diff as an attachment. The files that are left out are named in their place. */
export function diffItem({ header, files, leftOut }: Diff, { warn }: SpecSettings): ContextItem {
  const names = leftOutNames(leftOut);
  if (names.length > 0) warn(`left out of the diff: ${listOf(names)}`);
  const note = names.length > 0 && `Also changed, and left out: ${names.join(", ")}`;
  return attachmentItem(DIFF_ID, [header, note, ...files.map(({ text }) => text)].filter(Boolean).join("\n"));
}
