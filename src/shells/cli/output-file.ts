import { IoriPromptError, lines } from "../../core/base/error.js";
import { isOwnOutput } from "../../core/files/own-output.js";
import { statOf } from "../../core/files/paths.js";
import { readStart } from "../../core/files/read.js";
import type { Use } from "../../core/files/reads.js";
import { onRead } from "../../core/files/reads.js";
import { writeWhole } from "../../core/files/write.js";

const firstLine = (text: string) => text.trimStart().split("\n", 1)[0];

/** A preset with frames of its own leaves no mark of ours, but it starts each prompt alike. */
function isEarlierResult(bytes: Buffer, text: string): boolean {
  return isOwnOutput(bytes) || ["", firstLine(text)].includes(firstLine(bytes.toString()));
}

/**
 * Gives a function that writes a result, unless that would destroy a file that the run read, under any of its names. An
 * earlier result may be replaced. Call it before the run, so that it hears of all that is read.
 */
export function outputFile(path: string): (text: string) => void {
  const read: Record<Use, Set<string>> = { input: new Set(), spec: new Set() };
  onRead((each, use) => read[use].add(each));
  return (text) => {
    const target = statOf(path);
    const isAmong = (paths: ReadonlySet<string>) =>
      [...paths].map(statOf).some((stat) => stat && stat.ino === target?.ino && stat.dev === target.dev);
    const mayBeSpec = () => !isEarlierResult(readStart(path, 65_536), text);
    if (target?.isFile() && (isAmong(read.input) || (mayBeSpec() && isAmong(read.spec)))) {
      const hint = "Choose another name, or delete the file first.";
      throw new IoriPromptError(
        "FILE_UNWRITABLE",
        lines(`--output would overwrite ${path}, which this run read`, hint),
      );
    }
    writeWhole(path, text);
  };
}
