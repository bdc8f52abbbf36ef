import { mergeConfigs } from "../../../project/config/merge-configs.js";
import type { Result, Shell } from "../shell.js";
import { cell, table } from "../table.js";

/** A store's address may hold its password. */
const shown = (_key: string, value: unknown) =>
  typeof value === "string" ? value.replace(/(?<=:\/\/[^\s/:@]*:)[^\s/]+(?=@)/, "[REDACTED]") : value;

export async function config({ open }: Shell): Promise<Result> {
  const workspace = await open();
  const { root, files } = workspace.config;
  const toolkits = await (await workspace.survey()).toolkits();
  const found =
    toolkits.length > 0
      ? table(
          ["toolkit", "features", "requirements", "tasks", "rules"],
          toolkits.map((each) => Object.values(each)),
        )
      : "No toolkit was recognised.\n";
  const { data, settings } = JSON.parse(JSON.stringify(mergeConfigs(files), shown)) as ReturnType<typeof mergeConfigs>;
  const names = files.map(({ name, version }) => (version ? `${name} (${version})` : name));
  const rows = settings.map(({ key, value, from }) => [
    key,
    cell(typeof value === "string" ? value : JSON.stringify(value), 70),
    from,
  ]);
  return {
    json: { root, files: files.map(({ name, version }) => ({ name, version })), config: data, settings, toolkits },
    text: () =>
      files.length === 0
        ? `There is no config.\n\n${found}`
        : `${table(["key", "value", "from"], rows)}\nThe later wins: ${names.join(", ")}\n\n${found}`,
  };
}
