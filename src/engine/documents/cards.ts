// A task that is a whole file, with its state in its front matter, as Backlog.md keeps them.
import { toList } from "../../core/base/data.js";
import { oneLine } from "../../core/base/text.js";
import { scalarOf } from "./front-matter.js";
import type { SpecFile } from "./spec.js";

const FOLDER = /(?:^|\/)\.?backlog\/(?:tasks|completed)\//i;
const DONE = /^\W*(?:done|completed?|closed|完了)\W*$/i;

export interface Card {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  readonly isDone: boolean;
  readonly dependencies: readonly string[];
}

export function cardOf({ file, meta }: SpecFile): Card | undefined {
  if (meta.id === undefined || meta.status === undefined) return undefined;
  if (!FOLDER.test(file) && !(/(?:^|\/)tasks\//.test(file) && "created_date" in meta)) return undefined;
  const [id, title, status] = [meta.id, meta.title, meta.status].map((value) => oneLine(scalarOf(value))) as [
    string,
    string,
    string,
  ];
  return { id, title, status, isDone: DONE.test(status), dependencies: toList(meta.dependencies).map(scalarOf) };
}
