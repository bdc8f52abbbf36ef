// What a ranker is shown. It may send that anywhere, so it is masked even where the prompt is allowed its secrets.

import { remember, toList } from "../../core/base/data.js";
import type { RankedPassage, RankedWork } from "../../core/contracts/plugins.js";
import { headingText } from "../../core/select/sections.js";
import type { Excerpt } from "../documents/excerpts.js";
import { maskText } from "../privacy/mask-text.js";
import { type Scan, scanOf, type TextFile } from "../privacy/text-file.js";
import type { SpecSettings } from "../tree/settings.js";
import type { Brief } from "./brief.js";
import { parentLines } from "./candidates.js";
import { isCited, scoreOf } from "./scores.js";

const knownLines = new WeakMap<Scan, string[]>();

const maskedLines = (file: TextFile) => remember(knownLines, scanOf(file), () => scanOf(file).text.split("\n"));

export function rankedWork({ work, tasks, diff }: Brief, settings: SpecSettings): RankedWork {
  const { conventions } = settings;
  const masked = (text: string) => maskText("the work", text, { ...settings, secrets: "redact", warn() {} });
  const ofTasks = (work.kind === "task" ? tasks : []).map((task) =>
    [...parentLines(task, conventions), ...task.blocks]
      .toSorted((a, b) => a.start - b.start)
      .flatMap(({ start, end }) => maskedLines(task.spec).slice(start, end))
      .join("\n"),
  );
  const changes = diff?.files.map(({ text }) => text) ?? [];
  const ofDiff = diff ? masked([diff.header, ...changes].filter(Boolean).join("\n")) : "";
  const texts = [...ofTasks, ...[...toList(work.task), ...work.queries].map(masked), ofDiff].map((text) => text.trim());
  return { kind: work.kind, text: texts.filter(Boolean).join("\n\n") };
}

export function rankedPassage(spec: TextFile, passage: Excerpt): RankedPassage {
  const { start_line, end_line, heading } = passage;
  const lines = maskedLines(spec);
  const hasSecrets = scanOf(spec).secrets.length > 0;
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
