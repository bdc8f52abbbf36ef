import { sumOf } from "../../core/base/data.js";
import { lines } from "../../core/base/error.js";
import { plural, printable, shellWord } from "../../core/base/text.js";
import { progressLine } from "../views/task-view.js";
import type { Shell } from "./shell.js";

const MOST_FEATURES = 5;

/** What a newcomer is told who gives no arguments: what is here, and a command to try. */
export async function overview({ open }: Shell): Promise<string> {
  const {
    config: { root },
    survey,
    tasks,
  } = await open({ onWarning() {} });
  const { ids, sample } = await survey();
  const help = "For all commands: iori-prompt --help";
  if (ids.length === 0) return `No Markdown specs in ${root}. Run iori-prompt in your project.\n${help}\n`;

  const { features } = await tasks();
  const unfinished = features.filter(({ done, total }) => done < total);
  const openCount = sumOf(unfinished, ({ done, total }) => total - done);

  const tries = unfinished[0]
    ? [
        "iori-prompt tasks --open",
        `iori-prompt prompt ${unfinished.length > 1 ? `${shellWord(unfinished[0].feature)} ` : ""}--next --max-tokens 8000`,
      ]
    : ["iori-prompt list", `iori-prompt prompt ${shellWord(sample() ?? "")} --max-tokens 8000`];
  const found = `Found ${plural(ids.length, "spec")} and ${plural(openCount, "open task")} in ${root}.`;
  const more = unfinished.length > MOST_FEATURES && `and ${unfinished.length - MOST_FEATURES} more`;
  return printable(
    [
      lines(found, ...unfinished.slice(0, MOST_FEATURES).map(progressLine), more),
      lines("Try:", "iori-prompt status", ...tries),
      `${help}\n`,
    ].join("\n\n"),
  );
}
