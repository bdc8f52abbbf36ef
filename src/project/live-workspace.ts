import { join } from "node:path";
import { remember } from "../base/data.js";
import type { OnWarning } from "../base/error.js";
import { IoriPromptError, messageOf } from "../base/error.js";
import { stampOf, statOf } from "../files/paths.js";
import { onRead } from "../files/reads.js";
import { createFileCache } from "../specs/file-cache.js";
import { SEARCH_PLACES } from "./config.js";
import { importFreshly } from "./fresh-imports.js";
import type { Workspace, WorkspaceOptions } from "./workspace.js";

/** A workspace for a program that runs for long. Specs are read anew on each call anyway; this sees to the rest. */
export interface LiveWorkspace {
  /** As the files now are. While an edit is broken, that is the last good workspace, with the error. */
  current(): Promise<{ workspace: Workspace; error?: IoriPromptError }>;
  /** Hears of each reload that worked. */
  onReload(listener: () => void): void;
}

/** A few dozen files are looked at, which works on every file system and survives an editor's way of saving. */
const POLL_MS = 400;

/** `open` is `openWorkspace` with the caller's options. The first load must work. */
export async function openLive(
  open: (options: WorkspaceOptions) => Promise<Workspace>,
  warn: OnWarning,
): Promise<LiveWorkspace> {
  importFreshly();
  const cache = createFileCache();
  const stamps = new Map<string, string>();
  const watch = (path: string) => remember(stamps, path, () => stampOf(statOf(path)));

  const load = async () => {
    // What was read before is still watched: a broken load may stop short of it.
    for (const path of stamps.keys()) stamps.set(path, stampOf(statOf(path)));
    const stop = onRead((path, use) => use === "input" && watch(path));
    const workspace = await open({ cache }).finally(stop);
    const { root, cwd } = workspace.config;
    for (const place of [...SEARCH_PLACES, "node_modules"])
      for (const folder of [root, cwd]) watch(join(folder, place));
    return workspace;
  };

  let state: Awaited<ReturnType<LiveWorkspace["current"]>> = { workspace: await load() };
  const listeners: (() => void)[] = [];
  const refresh = async () => {
    // What mends a broken edit may be a file that does not exist yet, and so is not watched.
    const hasChanged = [...stamps].some(([path, stamp]) => stampOf(statOf(path)) !== stamp);
    if (!hasChanged && !state.error) return state;
    try {
      state = { workspace: await load() };
      for (const listener of listeners) listener();
    } catch (error) {
      if (!(error instanceof IoriPromptError)) throw error;
      if (error.message !== state.error?.message) warn(stillServing(error));
      state = { workspace: state.workspace, error };
    }
    return state;
  };

  // Callers that arrive together share one reload.
  let pending: ReturnType<typeof refresh> | undefined;
  const current = () => {
    pending ??= refresh().finally(() => {
      pending = undefined;
    });
    return pending;
  };
  setInterval(() => current().catch((error) => warn(messageOf(error))), POLL_MS).unref();
  return { current, onReload: (listener) => void listeners.push(listener) };
}

export const stillServing = ({ message }: IoriPromptError): string =>
  `the last good presets are in use, because an edit does not load: ${message}`;
