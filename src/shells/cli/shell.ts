import { IoriPromptError, lines, type OnWarning } from "../../core/base/error.js";
import type { Limit } from "../../core/base/limits.js";
import { decode, readBytes } from "../../core/files/read.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../../project/workspace.js";
import type { Environment } from "../../prompt/templates/environment.js";
import { readStandardInput, tell } from "./streams.js";

/** The flags that every command takes. */
export interface CommonFlags {
  config?: string | false;
  root?: string;
  format: string;
  output?: string;
  quiet?: boolean;
  verbose?: boolean;
  store?: string;
  ranker?: string;
  assist?: string;
  send?: string;
  model?: string;
  timeout?: number;
}

/** What a command gives back: the same result for `--format json` and for people. */
export interface Result {
  readonly json?: unknown;
  readonly text?: () => string;
  /** A check found something. */
  readonly failed?: boolean;
  /** Why the work stopped short. The result is printed even so. */
  readonly error?: string;
}

/** What a command is given. */
export interface Shell<Flags = object> {
  readonly args: readonly string[];
  readonly flags: CommonFlags & Flags;
  readonly warn: OnWarning;
  open(options?: WorkspaceOptions): Promise<Workspace>;
}

/** Thrown to show the command's help, and end with exit code 2. */
export class HelpWanted extends Error {}

/** A flag goes before the variable, and that before the config. An empty flag asks for no ranker. */
function rankerOf(flags: CommonFlags): WorkspaceOptions["ranker"] {
  const { ranker, assist } = flags;
  if (ranker && assist) throw new IoriPromptError("USAGE", "give --ranker or --assist, not both");
  const command = assist ?? (ranker === undefined ? process.env.IORI_PROMPT_ASSIST?.trim() || undefined : undefined);
  if (command) return async (workspace) => (await import("./assist.js")).assistRanker(command, flags, workspace);
  return ranker || (ranker === "" || assist === "" ? false : undefined);
}

/** `ranks` is for a command that takes the flags of a ranker. */
export function createShell(args: readonly string[], flags: CommonFlags, ranks = false): Shell {
  const warn = (message: string) => void (flags.quiet || tell(`warning: ${message}`));
  const { config, root, store, verbose } = flags;
  const onNotice = (message: string) => void (flags.quiet || tell(message));
  const onDecision = verbose ? tell : undefined;
  const ranking = ranks && { ranker: rankerOf(flags), timeout: flags.timeout };
  return {
    args,
    flags,
    warn,
    open: (options) =>
      openWorkspace({ config, root, store, onWarning: warn, onNotice, onDecision, ...ranking, ...options }),
  };
}

/** The text of a file as it is, or of standard input for `-`. */
export async function readArgument(path: string, limit: Limit): Promise<string> {
  return path === "-" ? readStandardInput() : decode(readBytes(path, path, limit));
}

/** `name=value` → its two parts. The value may hold `=`. */
export function splitPair(pair: string, what: string): [string, string] {
  const cut = pair.indexOf("=");
  if (cut < 1) throw new IoriPromptError("USAGE", lines(`${what} takes NAME=VALUE, not "${pair}"`));
  return [pair.slice(0, cut), pair.slice(cut + 1)];
}

/** The surroundings that a template sees. The time is `--now`, else SOURCE_DATE_EPOCH, else the clock. */
export function environmentOf(now?: string): Environment {
  const epoch = process.env.SOURCE_DATE_EPOCH;
  if (now === undefined && epoch && !/^\d{1,11}$/.test(epoch)) {
    throw new IoriPromptError("USAGE", `SOURCE_DATE_EPOCH must be a number of seconds, not "${epoch}"`);
  }
  return { cwd: process.cwd(), now: now ?? (epoch ? Number(epoch) * 1000 : Date.now()) };
}
