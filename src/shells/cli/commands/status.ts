import { basename } from "node:path";
import { type StatusOptions, statusOfProject } from "../../../project/audit/status.js";
import { pageOf, projectView } from "../../views/project-page.js";
import { statusMarkdown, statusText } from "../../views/status-text.js";
import type { Result, Shell } from "../shell.js";
import { cell, padded } from "../table.js";

export async function status({ args: [feature], flags, open }: Shell<StatusOptions>): Promise<Result> {
  const { base, secrets, format } = flags;
  const workspace = await open();
  const result = await statusOfProject(workspace, feature, { base, secrets });
  if (format === "markdown") return { text: () => statusMarkdown(result) };
  if (format !== "html") return { json: result, text: () => statusText(result, { cell, padded }) };
  const view = projectView(result, await workspace.lineReader(secrets));
  return { text: () => pageOf(`The status of ${feature ?? basename(workspace.config.root)}`, view) };
}
