import { canonical, isMap } from "../../../core/base/data.js";
import { attempt, raise } from "../../../core/base/error.js";
import { plural } from "../../../core/base/text.js";
import { writeWhole } from "../../../core/files/write.js";
import { fieldsOf } from "../../../prompt/presets/provenance.js";
import type { ResolvedPreset } from "../../../prompt/presets/resolve.js";
import { toStored } from "../../../prompt/presets/stored.js";
import type { Result, Shell } from "../shell.js";
import { cell, table } from "../table.js";

function summaryOf({ name, version, description, languages, needsContext, origin, hash }: ResolvedPreset) {
  return { name, version, description, languages, needs_context: needsContext, origin, hash };
}

const languagesOf = ({ languages }: ResolvedPreset) => languages?.join(", ") ?? "any";

function show(preset: ResolvedPreset): Result {
  const fields = fieldsOf(preset);
  const shown = (value: unknown) => cell(isMap(value) || Array.isArray(value) ? JSON.stringify(value) : `${value}`, 50);
  const layers = preset.layers.map(({ name, adjusts }) => (adjusts ? "(adjusted)" : name)).join(" → ");
  const rows = fields.map(({ key, value, preset: owner, origin }) => [
    key,
    shown(canonical(key, value)),
    `${owner} (${origin})`,
  ]);
  return {
    json: {
      ...summaryOf(preset),
      fields: fields.map((field) => ({ ...field, value: canonical(field.key, field.value) })),
    },
    text: () =>
      `${preset.name}\nlanguages: ${languagesOf(preset)}\nlayers: ${layers}\n\n${table(["field", "value", "from"], rows)}`,
  };
}

export async function presets({ args: [name], flags, open, warn }: Shell<{ export?: string }>): Promise<Result> {
  const { registry } = await open();
  const all = name === undefined ? registry.list() : [registry.get(name)];
  if (flags.export) {
    const stored = all.flatMap(
      (preset) =>
        attempt(() => toStored(preset), name ? raise : ({ message }) => warn(`not exported: ${message}`)) ?? [],
    );
    writeWhole(flags.export, `${JSON.stringify(stored, null, 2)}\n`);
    return {
      json: { file: flags.export, presets: stored.map((preset) => preset.name) },
      text: () => `wrote ${plural(stored.length, "preset")} to ${flags.export}\n`,
    };
  }
  if (name !== undefined) return show(registry.get(name));
  const rows = all.map((preset) => [
    preset.name,
    preset.version ?? "",
    languagesOf(preset),
    preset.layers.at(-1)?.pack?.name ?? preset.origin,
    cell(preset.description, 70),
  ]);
  return {
    json: { presets: all.map(summaryOf) },
    text: () => table(["preset", "version", "languages", "from", "description"], rows),
  };
}
