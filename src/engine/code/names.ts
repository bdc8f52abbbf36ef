// The names of functions, types and constants: finding them in prose or in a diff, and finding where they are defined.

import { groupBy, remember } from "../../core/base/data.js";
import { folderOf, nameOf, slugKey } from "../../core/base/names.js";
import type { Spec } from "../documents/spec.js";
import { CODE_CONVENTIONS } from "./conventions.js";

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

const KEYWORDS =
  "function\\*?|def|fn|func|fun|sub|proc|class|interface|struct|enum|union|trait|protocol|type|typealias|object|record|module|model|message|impl|extension|define";
const DEFINITION = new RegExp(
  [
    // After a keyword, and after the receiver of a method.
    String.raw`^[ \t]*(?:[\w@#()]+ ){0,5}(?:${KEYWORDS}) (?:\([^()\n]{1,80}\) )?(?:<[^>\n]{1,60}> )?(?:\w+\.)?(\w+)`,
    // A variable, unless it is a function's own.
    String.raw`^(?: {0,4}(?:(?:export|pub|public|private|static|final|readonly) ){1,3}|)(?:const|let|var|val|static) (\w+)`,
    String.raw`^([A-Za-z_]\w*) ?(?::[^=\n]{1,60})?= `,
    // A method outside its class, a property that holds a function, and a getter.
    String.raw`^(?:[\w<>,*&:]+ ){0,4}[*&]?\w+::~?(\w+)\([^;]*$`,
    String.raw`^[ \t]+(?:\w+ ){0,3}(\w+) ?(?::[^=\n]{1,60})?= (?:async )?\([^()]*\)(?::[^=]{1,60})? =>`,
    String.raw`^[ \t]*[\w<>?, ]+ get (\w+) (?:=>|\{)`,
    // A method that has no keyword: its line opens a block, or it has a type and parameters.
    String.raw`^[ \t]*(?!(?:return|await|new|else|throw|if|while|for|switch|match|catch|yield)\b)(?:[\w<>[\],?.*&:]+ ){0,6}[*&]?(\w+)(?:<[^>\n]{1,60}>)?\((?![^()]*\)\??\.)(?:[^;=\n"']{0,200}(?:\{|=>.*)|(?<=\w[>?\]]? \w+\()[^;\n"']{0,200})$`,
  ].join("|"),
);

const definedBy = (line: string) => (line.length < 300 ? DEFINITION.exec(line)?.slice(1).find(Boolean) : undefined);

/** Looks only at the lines that have the name. */
export function defines({ bytes }: Spec, name: string): boolean {
  for (let at = bytes.indexOf(name); at >= 0; ) {
    const end = bytes.indexOf(10, at);
    if (definedBy(bytes.toString("utf8", bytes.lastIndexOf(10, at) + 1, end < 0 ? undefined : end).trimEnd()) === name)
      return true;
    at = end < 0 ? end : bytes.indexOf(name, end);
  }
  return false;
}

const known = new WeakMap<Buffer, Map<string, number>>();

/** What a file defines, each with its line, counted from 1. It goes by the look of a line, and so may miss some. */
export function definitionsIn({ bytes }: Spec): ReadonlyMap<string, number> {
  return remember(known, bytes, () => {
    const lines = new Map<string, number>();
    for (const [index, line] of bytes
      .toString()
      .split(/\r\n?|\n/)
      .entries()) {
      const name = definedBy(line);
      if (name && !lines.has(name)) lines.set(name, index + 1);
    }
    return lines;
  });
}

/** What a file is called, in any style: `task-store.test.ts` and `TaskStore/index.ts` are both `taskstore`. */
export function moduleKeyOf(file: string): string {
  const stem = nameOf(file)
    .replace(/\.\w+$/, "")
    .replace(/^test_|[._-](?:test|spec|integ)s?$|\.?Tests?$/, "");
  return slugKey(CODE_CONVENTIONS.plainStems.test(stem) ? nameOf(folderOf(file)) : stem);
}

const modules = new WeakMap<readonly Spec[], Map<string, Spec[]>>();

/** Some files by what they are called. */
export const modulesAmong = (sources: readonly Spec[]): ReadonlyMap<string, readonly Spec[]> =>
  remember(modules, sources, () => groupBy(sources, ({ file }) => [moduleKeyOf(file)]));
