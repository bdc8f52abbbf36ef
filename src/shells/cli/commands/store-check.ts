import { isMap } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { parseJson, plural } from "../../../core/base/text.js";
import { checkExported, checkStored, type Disagreement, onlyStored } from "../../../project/checks/check-store.js";
import { entriesOf } from "../../../prompt/store/manage.js";
import { type Result, readArgument, type Shell } from "../shell.js";
import { inStore, storablePresets } from "./store.js";

type Entries = readonly { key: string; value: string }[];

const isEntry = (each: unknown) => isMap(each) && typeof each.key === "string";

async function readExport(file: string): Promise<unknown[]> {
  const entries = parseJson(await readArgument(file, "json"), file);
  if (Array.isArray(entries)) return entries;
  throw new IoriPromptError(
    "STORE_INVALID",
    lines(`${file} is no export`, 'One comes from "presets --export" or "store export".'),
  );
}

export async function storeCheck({ args, flags: { export: file }, open }: Shell<{ export?: string }>): Promise<Result> {
  const workspace = await open();
  const { registry, store } = workspace;
  const presets = args.length > 0 ? args.map(registry.get) : storablePresets(workspace, "not checked");
  const known = new Set(registry.list().map(({ name }) => name));

  const againstStore = async (entries: Entries, place: string) => {
    const texts = new Map(entries.map(({ key, value }) => [key, value]));
    const active = args.length > 0 ? [] : entries.flatMap(({ key }) => /:prompts:([^:]+):active$/.exec(key)?.[1] ?? []);
    const all = new Set([...presets, ...active.filter((name) => known.has(name)).map(registry.get)]);
    const found = await Promise.all([...all].map((preset) => checkStored(preset, texts, store?.prefix, place)));
    return [...found.flat(), ...active.filter((name) => !known.has(name)).map((name) => onlyStored(name, place))];
  };
  const againstExport = async (name: string) => {
    const entries = await readExport(name);
    if (entries.some(isEntry)) return againstStore(entries.filter(isEntry) as Entries, name);
    const exported = args.length > 0 ? [] : entries.flatMap((each) => (isMap(each) ? `${each.name}` : []));
    return checkExported(entries, [...new Set([...presets.map((preset) => preset.name), ...exported])], registry, name);
  };

  const usesStore = store !== undefined || file === undefined;
  const findings: Disagreement[] = [
    ...(usesStore ? await againstStore(await inStore(workspace, entriesOf), "store") : []),
    ...(file === undefined ? [] : await againstExport(file)),
  ];
  const places = [usesStore && "the store", file].filter(Boolean).join(" and ");
  const summary = `${plural(presets.length, "preset")} checked against ${places}: ${plural(findings.length, "fault")}`;
  return {
    json: { ok: findings.length === 0, presets: presets.length, findings },
    text: () => `${findings.map(({ kind, message }) => `${kind}: ${message}\n`).join("")}${summary}\n`,
    failed: findings.length > 0,
  };
}
