import { highest, sumOf } from "../../core/base/data.js";
import { lines } from "../../core/base/error.js";
import { plural, printable } from "../../core/base/text.js";
import { createFileCache } from "../../engine/documents/file-cache.js";
import { listTasks } from "../../engine/queries/browse/browse.js";
import { fileWeight } from "../../engine/tree/text-kinds.js";
import { readTree } from "../../engine/tree/tree.js";
import { progressLine } from "../views/task-view.js";
import type { Shell } from "./shell.js";

const MOST_FEATURES = 5;

/** For a shell, in quotes where it needs them. */
const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** What a newcomer is told who gives no arguments: what is here, and a command to try. */
export async function overview({ open }: Shell): Promise<string> {
  const settings = { ...(await (await open()).specSettings()), warn: () => {}, cache: createFileCache() };
  const tree = readTree(settings);
  const help = "For all commands: iori-prompt --help";
  if (tree.specs.length === 0)
    return `No Markdown specs in ${settings.root}. Run iori-prompt in your project.\n${help}\n`;

  const { features } = await listTasks(undefined, {}, settings);
  const unfinished = features.filter(({ done, total }) => done < total);
  const openCount = sumOf(unfinished, ({ done, total }) => total - done);
  const [spec] = highest(tree.specs, (each) => fileWeight(each, settings.conventions, false));
  const tries = unfinished[0]
    ? [
        "iori-prompt tasks --open",
        `iori-prompt prompt ${unfinished.length > 1 ? `${quoted(unfinished[0].feature)} ` : ""}--next --max-tokens 8000`,
      ]
    : ["iori-prompt list", `iori-prompt prompt ${quoted(spec?.id ?? "")} --max-tokens 8000`];
  const found = `Found ${plural(tree.specs.length, "spec")} and ${plural(openCount, "open task")} in ${settings.root}.`;
  const more = unfinished.length > MOST_FEATURES && `and ${unfinished.length - MOST_FEATURES} more`;
  return printable(
    [
      lines(found, ...unfinished.slice(0, MOST_FEATURES).map(progressLine), more),
      lines("Try:", ...tries),
      `${help}\n`,
    ].join("\n\n"),
  );
}
