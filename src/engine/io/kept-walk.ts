import { noteRead, onRead } from "../../core/files/reads.js";
import { createWatch, type Watch } from "../../core/files/watch.js";
import { ignoreJudge, pathOfList } from "./ignored.js";
import type { Reach } from "./reach.js";
import { type IsWanted, walk } from "./walk.js";

interface Walked {
  readonly files: readonly string[];
  readonly warnings: readonly string[];
  /** All that the walk read or looked for. */
  readonly watch: Watch;
  readonly listed: Buffer | undefined;
}

function walkAndWatch(reach: Reach, isWanted: IsWanted): Walked {
  const watch = createWatch();
  const warnings: string[] = [];
  const stop = onRead((path, _, snapshot) => watch.add(path, snapshot));
  const warn = (message: string) => void warnings.push(message);
  try {
    // With a judge of its own, so that all that it depends on is read here.
    const { listed } = reach.isIgnored;
    const files = walk({ ...reach, warn, isIgnored: ignoreJudge(reach.root, warn, listed) }, isWanted);
    return { files, warnings, watch, listed };
  } finally {
    stop();
  }
}

function isOutdated({ watch, listed }: Walked, { root, isIgnored }: Reach): boolean {
  if (!isIgnored.listed) return watch.hasChanged();
  return !listed?.equals(isIgnored.listed) || watch.hasChanged(pathOfList(root));
}

const walks = new WeakMap<Reach["specRoots"], Walked>();

/** The list of git's that the kept walk goes by. */
export const keptList = ({ specRoots }: Reach): Buffer | undefined => walks.get(specRoots)?.listed;

/** `walk` for a program that runs for long. It walks again only once a folder, or what is ignored, has changed. */
export function keptWalk(reach: Reach, isWanted: IsWanted): readonly string[] {
  const last = walks.get(reach.specRoots);
  const walked = last && !isOutdated(last, reach) ? last : walkAndWatch(reach, isWanted);
  walks.set(reach.specRoots, walked);
  if (walked === last) for (const [path, snapshot] of walked.watch.snapshots) noteRead(path, "spec", snapshot);
  for (const message of walked.warnings) reach.warn(message);
  return walked.files;
}
