// The walk of a program that runs for long. It walks again only once a folder, or what is ignored, has changed.
import { noteRead, onRead } from "../../core/files/reads.js";
import { createWatch, type Watch } from "../../core/files/watch.js";
import { ignoreJudge } from "./ignored.js";
import type { Reach } from "./reach.js";
import { type IsWanted, walk } from "./walk.js";

export interface KeptWalk {
  readonly specRoots: Reach["specRoots"];
  readonly files: readonly string[];
  readonly warnings: readonly string[];
  /** All that the walk read or looked for. */
  readonly watch: Watch;
}

function walkAndWatch(reach: Reach, isWanted: IsWanted): KeptWalk {
  const watch = createWatch();
  const warnings: string[] = [];
  const stop = onRead((path, _, stamp) => watch.add(path, stamp));
  const warn = (message: string) => void warnings.push(message);
  try {
    // It has its own judge of what is ignored, so that all that it depends on is read here.
    const files = walk({ ...reach, warn, isIgnored: ignoreJudge(reach.root, warn) }, isWanted);
    return { specRoots: reach.specRoots, files, warnings, watch };
  } finally {
    stop();
  }
}

export function keptWalk(last: KeptWalk | undefined, reach: Reach, isWanted: IsWanted): KeptWalk {
  const isCurrent = last?.specRoots === reach.specRoots && !last.watch.hasChanged();
  const walked = isCurrent ? last : walkAndWatch(reach, isWanted);
  if (isCurrent) for (const [path, stamp] of walked.watch.stamps) noteRead(path, "spec", stamp);
  for (const message of walked.warnings) reach.warn(message);
  return walked;
}
