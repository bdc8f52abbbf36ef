// What a ranker is shown. It may send that anywhere, so it is masked even where the prompt is allowed its secrets.

import { remember, toList } from "../../core/base/data.js";
import { cleanText } from "../../core/base/text.js";
import type { RankedPassage, RankedWork } from "../../core/contracts/plugins.js";
import { headingText } from "../../core/select/sections.js";
import type { Excerpt } from "../documents/excerpts.js";
import type { Spec } from "../documents/spec.js";
import { scanOf } from "../privacy/mask-specs.js";
import { maskText } from "../privacy/mask-text.js";
import type { SpecSettings } from "../tree/settings.js";
import type { Brief } from "./brief.js";
import { parentLines } from "./candidates.js";
import { isCited, scoreOf } from "./scores.js";

const knownLines = new WeakMap<Buffer, string[]>();

function maskedLines(spec: Spec, settings: SpecSettings): string[] {
  const { bytes } = scanOf(spec, settings).masked;
  return remember(knownLines, bytes, () => cleanText(bytes.toString()).split("\n"));
}

export function rankedWork({ work, tasks, diff }: Brief, settings: SpecSettings): RankedWork {
  const { conventions } = settings;
  const masked = (text: string) => maskText("the work", text, { ...settings, secrets: "redact", warn() {} });
  const ofTasks = (work.kind === "task" ? tasks : []).map((task) =>
    [...parentLines(task, conventions), ...task.blocks]
      .toSorted((a, b) => a.start - b.start)
      .flatMap(({ start, end }) => maskedLines(task.spec, settings).slice(start, end))
      .join("\n"),
  );
  const changes = diff?.files.map(({ text }) => text) ?? [];
  const ofDiff = diff ? masked([diff.header, ...changes].filter(Boolean).join("\n")) : "";
  const texts = [...ofTasks, ...[...toList(work.task), ...work.queries].map(masked), ofDiff].map((text) => text.trim());
  return { kind: work.kind, text: texts.filter(Boolean).join("\n\n") };
}

export function rankedPassage(spec: Spec, passage: Excerpt, settings: SpecSettings): RankedPassage {
  const { start_line, end_line, heading } = passage;
  const lines = maskedLines(spec, settings);
  const hasSecrets = scanOf(spec, settings).secrets.length > 0;
  return {
    file: spec.file,
    start_line,
    end_line,
    trail: [...passage.trail, headingText(heading)].filter(
      (name) => name !== "" && (!hasSecrets || lines.some((line) => line.includes(name))),
    ),
    text: lines.slice(start_line - 1, end_line).join("\n"),
    score: isCited(passage) ? 1 : Math.min(1, scoreOf(passage)),
  };
}
