// The names of functions, types and constants: finding them in prose or in a diff, and the names of modules.

import { groupBy, remember } from "../../core/base/data.js";
import { folderOf, nameOf, slugKey } from "../../core/base/names.js";
import { CODE_CONVENTIONS } from "./conventions.js";
import type { SourceFile } from "./source-files.js";

const WORD = /[A-Za-z_]\w{2,80}/g;
/** No word of prose is spelt so. */
const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]/;

/** Its parts are no names, as those of `order.total` are. */
const FILE_NAME =
  /^`[\w.-]*\.(?:[cm]?[jt]sx?|py|go|rs|kt|java|cs|rb|php|swift|dart|sh|md|txt|toml|ya?ml|json|lock|ini|xml|css|html)`$/;

/** These stand before a bracket as a name does: `on(callback func())` is about no "func". */
const RESERVED = /^(?:func|function|fun|def|async|await|return|for|while|switch|catch)$/;

/** The names in a text: all that are compound, and plain words that are called or that stand as code. */
export function namesIn(text: string): string[] {
  const quoted = new Set(
    (text.match(/`[^`\n/]{3,200}`/g) ?? [])
      .filter((code) => !FILE_NAME.test(code))
      .flatMap((code) => code.match(WORD) ?? []),
  );
  const names = Array.from(text.matchAll(WORD)).filter(
    ({ 0: word, index }) =>
      COMPOUND.test(word) || ((quoted.has(word) || text[index + word.length] === "(") && !RESERVED.test(word)),
  );
  // In prose, a last underscore ends an emphasis, as in `_Boundary: UserStore_`.
  return [...new Set(names.map(([word]) => (quoted.has(word) ? word : word.replace(/(?<=[A-Za-z\d])_$/, ""))))];
}

/** What a file is called, in any style: `task-store.test.ts` and `TaskStore/index.ts` are both `taskstore`. */
export function moduleKeyOf(file: string): string {
  const stem = nameOf(file)
    .replace(/\.\w+$/, "")
    .replace(/^test_|[._-](?:test|spec|integ)s?$|\.?Tests?$/, "");
  return slugKey(CODE_CONVENTIONS.plainStems.test(stem) ? nameOf(folderOf(file)) : stem);
}

const modules = new WeakMap<readonly SourceFile[], Map<string, SourceFile[]>>();

/** Some files by what they are called. */
export const modulesAmong = (sources: readonly SourceFile[]): ReadonlyMap<string, readonly SourceFile[]> =>
  remember(modules, sources, () => groupBy(sources, ({ file }) => [moduleKeyOf(file)]));
