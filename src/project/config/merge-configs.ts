// How the keys of several configs become one. docs/config.md has the same table.

import { type DataMap, isMap, own, toList } from "../../core/base/data.js";
import type { Config } from "../../core/generated/config.js";
import type { ConfigFile } from "./find-config.js";

/** Maps merge, key by key. A key that is not here is replaced by a later config's value. */
const RULES: readonly (readonly [path: RegExp, rule: "join" | "join, the later first"])[] = [
  [/^prompt\.select$/, "join, the later first"],
  [/^prompt\.(?:extends|plugins)$/, "join"],
  [/^prompt\.context\.(?:always|exclude|toolkits|(?:conventions|code)\.\w+)$/, "join"],
  [/^paths\.(?:spec_glob|ignore_paths|ignore_dirs)$/, "join"],
  [/^inputs\.spec_roots$/, "join"],
];

/** A value of the result: a member of a list that is joined, or anything else but a map. */
export interface Setting {
  readonly key: string;
  readonly value: unknown;
  /** The name of the config that has it. */
  readonly from: string;
}

type Given = Omit<Setting, "key">;

export function mergeConfigs(files: readonly ConfigFile[]): { data: Config; settings: Setting[] } {
  const settings: Setting[] = [];
  const merge = (all: readonly Given[], key: string): unknown => {
    // An empty `prompt:` or `plugins:` says nothing.
    const some = all.filter(
      ({ value }) => value !== undefined && (value !== null || key.startsWith("prompt.presets.")),
    );
    const last = some.at(-1);
    if (!last) return undefined;
    const rule = RULES.find(([path]) => path.test(key))?.[1];
    if (rule) {
      const members = (rule === "join" ? some : some.toReversed()).flatMap(({ value, from }) =>
        toList(value).map((member) => ({ value: member, from })),
      );
      settings.push(...members.map((member, index) => ({ key: `${key}[${index}]`, ...member })));
      return members.map(({ value }) => value);
    }
    if (!isMap(last.value)) {
      settings.push({ key, ...last });
      return last.value;
    }
    const maps = some.slice(some.findLastIndex(({ value }) => !isMap(value)) + 1);
    // The first glob of `roles` that matches decides, so the later config's come first.
    const names = new Set(maps.toReversed().flatMap(({ value }) => Object.keys(value as DataMap)));
    const entries = Array.from(names, (name) => [
      name,
      merge(
        maps.map(({ value, from }) => ({ value: own(value as DataMap, name), from })),
        key ? `${key}.${name}` : name,
      ),
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };
  const data = merge(
    files.map(({ data: value, name: from }) => ({ value, from })),
    "",
  );
  return { data: (data ?? {}) as Config, settings };
}
