import { IoriPromptError, lines } from "../../base/error.js";
import type { Workspace } from "../../project/workspace.js";
import { usingStore } from "../../store/connect.js";
import * as manage from "../../store/manage.js";
import { type Result, type Shell, splitPair } from "../shell.js";
import { table } from "../table.js";

type StoreShell = Shell<{ unset?: string[] }>;

function inStore<T>({ store }: Workspace, work: (store: manage.Store) => Promise<T>): Promise<T> {
  if (typeof store?.at !== "string") {
    throw new IoriPromptError(
      "USAGE",
      lines("there is no store", "Set prompt.store.url in the config, or give --store file:FOLDER."),
    );
  }
  return usingStore(store.at, store.base, (backend) => work({ backend, prefix: store.prefix }));
}

const pairsOf = (values: object) => Object.entries(values).map(([key, value]) => `${key}=${JSON.stringify(value)}`);

export async function push({ args: [name = ""], open }: StoreShell): Promise<Result> {
  const workspace = await open();
  const preset = workspace.registry.get(name);
  const created = await inStore(workspace, (store) => manage.push(store, preset));
  const id = `${name}@${preset.version}`;
  const text = created
    ? `pushed ${id}. To serve it: iori-prompt store activate ${id}\n`
    : `${id} is in the store already, with the same text\n`;
  return { json: { name, version: preset.version, created }, text: () => text };
}

export async function activate({ args: [id = ""], open }: StoreShell): Promise<Result> {
  const [, name, version] = /^([^@]+)@(.+)$/.exec(id) ?? [];
  if (!name || !version) throw new IoriPromptError("USAGE", `store activate takes NAME@VERSION, not "${id}"`);
  await inStore(await open(), (store) => manage.activate(store, name, version));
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

export async function list({ open }: StoreShell): Promise<Result> {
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
