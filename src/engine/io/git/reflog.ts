// How HEAD has moved, which tells the agent's own commits from what git brought in.
import { runGit } from "./run.js";

export interface HeadMove {
  /** The commit that it moved to. */
  readonly commit: string;
  /** In seconds. */
  readonly time: number;
  /** It is a pull, a merge, a rebase, a reset or a switch of branch. */
  readonly isBroughtIn: boolean;
}

/** The oldest first. A repository with no commit, or with no reflog, has none. */
export function headMoves(top: string): HeadMove[] {
  const rows =
    runGit(top, ["log", "--walk-reflogs", "--date=unix", "--format=%H %gd %gs", "HEAD", "--"])
      .output?.toString()
      .split("\n") ?? [];
  return rows.toReversed().flatMap((row) => {
    const [, commit, time, action = ""] = /^(\w+) \S*\{(\d+)\} ?(.*)/.exec(row) ?? [];
    return commit
      ? { commit, time: Number(time), isBroughtIn: !/^(?:commit(?! \(merge)|revert|cherry-pick|am)\b/.test(action) }
      : [];
  });
}

/** From `seen` moves on, each stretch that was brought in, as the commits before and after it. */
export function broughtIn(moves: readonly HeadMove[], seen: number): [string, string][] {
  const stretches: [string, string][] = [];
  for (let at = Math.max(seen, 1); at < moves.length; at++) {
    const [before, move] = [moves[at - 1], moves[at]] as [HeadMove, HeadMove];
    const last = stretches.at(-1);
    if (move.isBroughtIn && before.isBroughtIn && last) last[1] = move.commit;
    else if (move.isBroughtIn) stretches.push([before.commit, move.commit]);
  }
  return stretches.filter(([from, to]) => from !== to);
}
