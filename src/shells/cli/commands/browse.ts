import { printable } from "../../../core/base/text.js";
import type { BrowseOptions } from "../../../engine/queries/browse/browse.js";
import { listSpecs, listTasks, showSpec } from "../../../engine/queries/browse/browse.js";
import { passagesText } from "../../../engine/queries/browse/passage-view.js";
import { tasksLines } from "../../views/task-view.js";
import type { Result, Shell } from "../shell.js";
import { cell, table } from "../table.js";

export async function list({ args: [seed], flags, open }: Shell<BrowseOptions>): Promise<Result> {
  const result = await listSpecs(seed, flags, await (await open()).specSettings());
  const rows = result.specs.map(({ id, role, status = "", archived, approx_tokens, title }) => [
    id,
    role,
    archived ? "archived" : cell(status, 16),
    approx_tokens,
    cell(title, 60),
  ]);
  return { json: result, text: () => table(["id", "role", "status", "tokens", "title"], rows) };
}

export async function tasks({ args: [seed], flags, open }: Shell<BrowseOptions & { open?: boolean }>): Promise<Result> {
  const result = await listTasks(seed, flags, await (await open()).specSettings());
  return { json: result, text: () => printable(`${tasksLines(result).join("\n")}\n`) };
}

export async function show({
  args: [target],
  flags,
  open,
}: Shell<BrowseOptions & { outline?: boolean }>): Promise<Result> {
  const result = await showSpec(target as string, flags, await (await open()).specSettings());
  return { json: result, text: () => printable(passagesText(result.passages)) };
}
