import { printable } from "../../../core/base/text.js";
import type { BrowseOptions } from "../../../project/index.js";
import { passagesText } from "../../views/passage-text.js";
import { tasksLines } from "../../views/task-view.js";
import type { Result, Shell } from "../shell.js";
import { cell, table } from "../table.js";

export async function list({ args: [seed], flags, open }: Shell<BrowseOptions>): Promise<Result> {
  const result = await (await open()).list(seed, flags);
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
  const result = await (await open()).tasks(seed, flags);
  return { json: result, text: () => printable(`${tasksLines(result).join("\n")}\n`) };
}

export async function show({
  args: [target],
  flags,
  open,
}: Shell<BrowseOptions & { outline?: boolean }>): Promise<Result> {
  const result = await (await open()).show(target as string, flags);
  return { json: result, text: () => printable(passagesText(result.passages)) };
}
