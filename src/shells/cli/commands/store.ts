import { attempt, IoriPromptError, lines } from "../../../core/base/error.js";
import { projectPresets } from "../../../project/checks/lock.js";
import type { Workspace } from "../../../project/workspace.js";
import type { ResolvedPreset } from "../../../prompt/presets/resolve.js";
import { usingStore } from "../../../prompt/store/connect.js";
import * as manage from "../../../prompt/store/manage.js";
import { type Result, type Shell, splitPair } from "../shell.js";
import { table } from "../table.js";

type StoreShell = Shell<{ unset?: string[]; all?: boolean; activate?: boolean }>;

export function inStore<T>({ store }: Workspace, work: (store: manage.Store) => Promise<T>): Promise<T> {
  if (typeof store?.at !== "string") {
    throw new IoriPromptError(
      "USAGE",
      lines("there is no store", "Set prompt.store.url in the config, or give --store file:FOLDER."),
    );
  }
  return usingStore(store.at, store.base, (backend) => work({ backend, prefix: store.prefix }));
}

const pairsOf = (values: object) => Object.entries(values).map(([key, value]) => `${key}=${JSON.stringify(value)}`);

/** The project's presets that a store can hold. Each other one gets a warning. */
export function storablePresets({ registry, warn }: Workspace, skipped: string): ResolvedPreset[] {
  return projectPresets(registry).filter((preset) =>
    attempt(
      () => manage.toVersion(preset),
      ({ message }) => warn(`${skipped}: ${message}`),
    ),
  );
}

export async function push({ args: [name], flags, open }: StoreShell): Promise<Result> {
  if ((name === undefined) === !flags.all)
    throw new IoriPromptError("USAGE", "store push needs NAME or --all, and not both");
  const workspace = await open();
  const presets = name === undefined ? storablePresets(workspace, "not pushed") : [workspace.registry.get(name)];
  if (presets.length === 0)
    throw new IoriPromptError("PRESET_NOT_FOUND", "the project has no preset that can be stored");
  const pushed = await inStore(workspace, async (store) => {
    const results = [];
    for (const preset of presets)
      results.push({
        name: preset.name,
        version: `${preset.version}`,
        created: await manage.pushPreset(store, preset),
      });
    if (flags.activate) await manage.activateVersions(store, results);
    return results.map((result) => ({ ...result, active: flags.activate }));
  });
  const lineOf = ({ name, version, created, active }: (typeof pushed)[number]) => {
    const id = `${name}@${version}`;
    if (!created) return `${id} is in the store already, with the same text${active ? ", and is active" : ""}\n`;
    return active ? `pushed ${id}, which is active\n` : `pushed ${id}. To serve it: iori-prompt store activate ${id}\n`;
  };
  return { json: flags.all ? { presets: pushed } : pushed[0], text: () => pushed.map(lineOf).join("") };
}

/** The form is that of `wrangler kv bulk put`. */
export async function exportEntries({ open }: StoreShell): Promise<Result> {
  const entries = await inStore(await open(), manage.entriesOf);
  if (entries.length > 0) return { json: entries };
  throw new IoriPromptError(
    "PRESET_NOT_FOUND",
    lines("the store is empty", 'Fill it with "iori-prompt store push --all --activate".'),
  );
}

export async function activate({ args: [id = ""], open }: StoreShell): Promise<Result> {
  const [, name, version] = /^([^@]+)@(.+)$/.exec(id) ?? [];
  if (!name || !version) throw new IoriPromptError("USAGE", `store activate takes NAME@VERSION, not "${id}"`);
  await inStore(await open(), (store) => manage.activateVersions(store, [{ name, version }]));
  return { json: { name, active: version }, text: () => `${id} is active\n` };
}

export async function set({ args: [name = "", ...pairs], flags: { unset = [] }, open }: StoreShell): Promise<Result> {
  if (pairs.length + unset.length === 0) throw new IoriPromptError("USAGE", "store set needs KEY=VALUE or --unset KEY");
  const texts = Object.fromEntries(pairs.map((pair) => splitPair(pair, "store set")));
  const values = await inStore(await open(), (store) => manage.setValues(store, name, texts, unset));
  return {
    json: { name, values },
    text: () => `${lines(`${name} now has:`, ...pairsOf(values), pairsOf(values).length === 0 && "no values set")}\n`,
  };
}

export async function storeList({ open }: StoreShell): Promise<Result> {
  const presets = await inStore(await open(), manage.listStored);
  const rows = presets.map(({ name, active, versions, values }) => [
    name,
    active ?? "",
    versions.join(", "),
    pairsOf(values).join(", "),
  ]);
  return {
    json: { presets },
    text: () => (rows.length > 0 ? table(["preset", "active", "versions", "set"], rows) : "the store is empty\n"),
  };
}
