import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { ignoreJudge } from "./ignored.js";
import { settledStampOf, stampOf, statOf } from "./paths.js";
import type { Reach } from "./reach.js";
import { noteRead, onRead } from "./reads.js";
import { walk } from "./walk.js";

interface Walked {
  readonly files: readonly string[];
  readonly warnings: readonly string[];
  /** All that the walk read or looked for. */
  readonly paths: readonly string[];
  /** Those whose change could change the result, each with its stamp if that can be trusted. */
  readonly stamps: readonly (readonly [string, string | undefined])[];
}

/** Not even a link that dangles is there. */
function isAbsent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

function walkAndNote(reach: Reach): Walked {
  const [stamps, warnings] = [new Map<string, string | undefined>(), [] as string[]];
  const stop = onRead((path) => stamps.has(path) || stamps.set(path, settledStampOf(statOf(path))));
  try {
    // With a judge of its own, so that each ignore file that counts is read here.
    const files = walk({ ...reach, warn: (message) => warnings.push(message) }, ignoreJudge(reach.root));
    // A file cannot come without a change of its folder.
    const isImplied = (path: string) => stamps.get(path) === "" && stamps.has(dirname(path)) && isAbsent(path);
    return { files, warnings, paths: [...stamps.keys()], stamps: [...stamps].filter(([path]) => !isImplied(path)) };
  } finally {
    stop();
  }
}

const walks = new WeakMap<Reach["specRoots"], Walked>();

/** `walk` for a program that runs for long. It walks again only once a folder or an ignore file has changed. */
export function keptWalk(reach: Reach): readonly string[] {
  const last = walks.get(reach.specRoots);
  const holds = last?.stamps.every(([path, stamp]) => stamp === stampOf(statOf(path)));
  const walked = last && holds ? last : walkAndNote(reach);
  walks.set(reach.specRoots, walked);
  if (holds) for (const path of walked.paths) noteRead(path, "spec");
  for (const message of walked.warnings) reach.warn(message);
  return walked.files;
}
