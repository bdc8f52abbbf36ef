// What the toolkits say of a file's tasks.

import { posix } from "node:path";
import { isMap, lazily, memoized, remember, toList } from "../../core/base/data.js";
import { IoriPromptError, messageOf } from "../../core/base/error.js";
import { pathMatcher } from "../../core/base/glob.js";
import { oneLine } from "../../core/base/text.js";
import type { CardForm, OneOrMore, OpenFile, OutlineTask, Toolkit } from "../../core/contracts/toolkit.js";
import { scalarOf } from "../documents/front-matter.js";
import type { SpecFile } from "../documents/spec.js";
import { DROPPED, stateOf, type TaskStyle } from "../documents/statuses.js";
import { textOf } from "../privacy/text-file.js";
import { type Conventions, idPattern } from "../toolkits/merge.js";

const textsOf = (value: unknown) =>
  toList(value)
    .map((each) => oneLine(scalarOf(each)))
    .filter(Boolean);
const matches = memoized(1000, (globs) => pathMatcher(globs.split("\n")));
const isAmong = (globs: OneOrMore | undefined, file: string) =>
  globs !== undefined && matches(toList(globs).join("\n"))(file);

/** Why a list of tasks is wrong, in a file of so many lines. */
export function faultInTasks(tasks: unknown, count: number): string | undefined {
  const isWhole = ({ line, end_line, label, text, done }: OutlineTask) =>
    Number.isInteger(line) &&
    line >= 1 &&
    line <= end_line &&
    end_line <= count &&
    typeof label === "string" &&
    typeof text === "string" &&
    typeof done === "boolean";
  return Array.isArray(tasks) && tasks.every((task) => isMap(task) && isWhole(task as never))
    ? undefined
    : "a task is not { line, end_line, label, text, done } within the file";
}

const PRIORITIES = ["critical", "urgent", "high", "medium", "low"];

/** One number for a card's keys of order, the first of them the weightiest. A missing value counts as a medium one. */
function priorityOf({ meta }: SpecFile, keys: OneOrMore | undefined): number | undefined {
  const ranks = toList(keys).map((key) => {
    const value = scalarOf(meta[key]).toLowerCase();
    return /^[\d.]+$/.test(value) ? Number(value) : PRIORITIES.indexOf(PRIORITIES.includes(value) ? value : "medium");
  });
  return keys === undefined ? undefined : ranks.reduce((sum, rank) => sum * 1e7 + rank, 0);
}

function closedStateOf(status: string, words: TaskStyle) {
  return DROPPED.test(status) ? { done: true } : stateOf(status, words);
}

function asCard(spec: SpecFile, form: CardForm, words: TaskStyle): TaskStyle {
  const { file, meta, bytes } = spec;
  const [label = "", text = "", status = "", parent] = [form.id, "title", form.status, form.parent ?? ""].map(
    (key) => textsOf(meta[key])[0],
  );
  const { done, held } = closedStateOf(words.whole?.status ?? status, words);
  const end_line = bytes.toString("latin1").split("\n").length;
  const card = {
    line: 1,
    end_line,
    label,
    text,
    done: done || isAmong(form.finished, file),
    held,
    after: textsOf(meta[form.after ?? ""]),
    priority: priorityOf(spec, form.order),
  };
  return { given: [card], isCard: true, parent };
}

/** Calls a toolkit's functions on a file. */
function readBy({ name, tasks }: Toolkit, spec: SpecFile, near: readonly string[], open: OpenFile) {
  const { file } = spec;
  try {
    const text = tasks?.read || tasks?.status ? textOf(spec) : "";
    const given = tasks?.read?.(text, file, near, open);
    const fault = given && faultInTasks(given, text.split("\n").length);
    if (fault) throw new Error(fault);
    const whole = tasks?.status?.(text, file, open);
    if (whole && typeof whole.status !== "string") throw new Error("its status is not { status }");
    return { given, whole };
  } catch (cause) {
    throw new IoriPromptError("PLUGIN_FAILED", `the toolkit ${name} failed on ${file}: ${messageOf(cause)}`, { cause });
  }
}

const known = new WeakMap<
  SpecFile,
  { conventions: Conventions; near: string; opened: Map<string, string | undefined>; styled: SpecFile }
>();

/** `all` are the paths of the tree's files. Of several toolkits that take a file, the last decides. */
export function withTaskStyle(
  spec: SpecFile,
  conventions: Conventions,
  all: readonly string[],
  textAt: (file: string) => string | undefined,
): SpecFile {
  const { file, meta, bytes } = spec;
  const cardForm = ({ tasks }: Toolkit) =>
    tasks?.cards?.find(
      ({ files, id, status, has = id }) =>
        [id, has, ...(tasks.status ? [] : [status])].every((key) => key in meta) && isAmong(files, file),
    );
  const mayBeList = conventions.is.likeTasks(file);
  const toolkit = conventions.kits.findLast(
    (kit) => cardForm(kit.toolkit) ?? (mayBeList && kit.hasTasks(file)),
  )?.toolkit;
  if (!toolkit?.tasks || spec.style || spec.isOutput) return spec;
  const { ids, done, held, carries, read, waits } = toolkit.tasks;
  const folder = file.slice(0, file.lastIndexOf("/") + 1);
  const near = read ? all.flatMap((each) => (each.startsWith(folder) ? each.slice(folder.length) : [])) : [];
  const last = known.get(spec);
  const isSame = last?.conventions === conventions && last.near === near.join("\n");
  if (isSame && [...last.opened].every(([path, text]) => textAt(path) === text)) return last.styled;
  const opened = new Map<string, string | undefined>();
  const open = (path: string) => remember(opened, posix.join(folder, path), () => textAt(posix.join(folder, path)));
  const { given, whole: own } = readBy(toolkit, spec, near, open);

  const lower = (words: OneOrMore | undefined) => toList(words).map((word) => word.normalize("NFKC").toLowerCase());
  const words = { done: lower(done), held: lower(held) };
  const form = cardForm(toolkit);
  const whole = own && { ...own, ...closedStateOf(own.status, words) };
  const style: TaskStyle = {
    ...words,
    whole,
    ids: toList(ids).map(idPattern),
    carried: toList(carries)
      .flatMap((key) => (textsOf(meta[key]).length > 0 ? `${key}: ${textsOf(meta[key]).join(", ")}` : []))
      .join("\n"),
    waits: waits && lazily(() => waits(bytes.toString())),
    ...(form ? asCard(spec, form, { ...words, whole }) : { given }),
  };
  const styled = { ...spec, style };
  known.set(spec, { conventions, near: near.join("\n"), opened, styled });
  return styled;
}
