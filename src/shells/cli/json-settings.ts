// Adds entries to a client's JSON settings. All else stays as it is written, comments and line endings included.
import { type DataMap, isMap } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";

export interface SettingsEdit {
  /** -1 adds to a list. */
  readonly path: readonly (string | number)[];
  readonly value: unknown;
}

/** `editsFor` gives what the settings lack, or undefined if they have a form that we cannot add to. */
export async function withSettings(
  file: string,
  given: string | undefined,
  editsFor: (settings: DataMap) => readonly SettingsEdit[] | undefined,
): Promise<string> {
  const { applyEdits, modify, parse } = await import("jsonc-parser");
  const mark = given?.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = given?.trim() ? given.slice(mark.length) : "{}\n";
  const faults: { error: number; offset: number; length: number }[] = [];
  const settings: unknown = parse(text, faults, { allowTrailingComma: true });
  const edits = !faults[0] && isMap(settings) ? editsFor(settings) : undefined;
  if (!edits) {
    const fault = faults[0]
      ? `is not valid JSON at line ${text.slice(0, faults[0].offset).split("\n").length}`
      : "does not have the form that the client expects";
    throw new IoriPromptError("USAGE", lines(`${file} ${fault}`, "It is left as it is. Fix it, and run this again."));
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  return (
    mark +
    edits.reduce(
      (before, { path, value }) => applyEdits(before, modify(before, [...path], value, { formattingOptions })),
      text,
    )
  );
}
