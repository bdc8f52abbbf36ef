import { readFileSync } from "node:fs";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { isOwnOutput } from "../../core/files/own-output.js";
import { statOf } from "../../core/files/paths.js";
import type { Use } from "../../core/files/reads.js";
import { onRead } from "../../core/files/reads.js";
import { writeWhole } from "../../core/files/write.js";

const firstLine = (text: string) => text.trimStart().split("\n", 1)[0];

/** Writes a result, unless that would destroy a file that the run read. An earlier result may be replaced. */
function writeResult(path: string, text: string, use: Use | undefined): void {
  const bytes = use === "spec" ? readFileSync(path) : undefined;
  // A preset with frames of its own leaves no mark of ours, but it starts each prompt alike.
  const isEarlierResult = bytes && (isOwnOutput(bytes) || ["", firstLine(text)].includes(firstLine(bytes.toString())));
  if (use && !isEarlierResult) {
    const hint = "Choose another name, or delete the file first.";
    throw new IoriPromptError("FILE_UNWRITABLE", lines(`--output would overwrite ${path}, which this run read`, hint));
  }
  writeWhole(path, text);
}

/** Gives a function that says how a file has been read since this call, under any of its names. */
function watchReadsOf(target: string): () => Use | undefined {
  const wanted = statOf(target);
  let seen: Use | undefined;
  onRead((path, use) => {
    const stat = wanted?.isFile() ? statOf(path) : undefined;
    if (stat && stat.ino === wanted?.ino && stat.dev === wanted.dev && seen !== "input") seen = use;
  });
  return () => seen;
}

/** Call it before the run, so that it hears of all that is read. */
export function outputFile(path: string): (text: string) => void {
  const useOfFile = watchReadsOf(path);
  return (text) => writeResult(path, text, useOfFile());
}
