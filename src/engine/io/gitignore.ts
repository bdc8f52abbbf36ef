// The `.gitignore` files alone, for where git cannot be asked.
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { textIfAny } from "../../core/files/read.js";

/** The rules of one file, for the paths that start with `prefix`. */
interface RuleList {
  readonly prefix: string;
  readonly rules: Ignore;
}

/** The rules that hold in one folder. */
export interface IgnoreRules {
  /** From the top folder, with a last `/`. */
  readonly prefix: string;
  /** The nearest first. */
  readonly lists: readonly RuleList[];
}

export const NO_RULES: IgnoreRules = { prefix: "", lists: [] };

const emptyList = () => ignore({ ignorecase: false, allowRelativePaths: true });

/** A folder's name ends with `/`. */
export function ignores({ prefix, lists }: IgnoreRules, name: string): boolean {
  for (const list of lists) {
    const { ignored, unignored } = list.rules.test((prefix + name).slice(list.prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The library ignores all below a folder that a list ignores. So a list must be told of a folder that is entered even so. */
export function rulesBelow(outer: IgnoreRules, name: string): IgnoreRules {
  const prefix = `${outer.prefix}${name}/`;
  const lists = outer.lists.map((list) => {
    const path = prefix.slice(list.prefix.length);
    if (!list.rules.ignores(path)) return list;
    const exception = `!/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
    return { ...list, rules: emptyList().add(list.rules).add(exception) };
  });
  return { prefix, lists };
}

/** Less the lists that would ignore any file at all, as `vendor/**` does in `vendor/pack`. */
export function withoutBlanketRules({ prefix, lists }: IgnoreRules): IgnoreRules {
  return { prefix, lists: lists.filter((list) => !ignores({ prefix, lists: [list] }, "\u{FFFD}")) };
}

export function withOwnRules({ prefix, lists }: IgnoreRules, folder: string): IgnoreRules {
  const text = textIfAny(join(folder, ".gitignore"));
  return { prefix, lists: text.trim() === "" ? lists : [{ prefix, rules: emptyList().add(text) }, ...lists] };
}
