import { join } from "node:path";
import type { OnWarning } from "../core/base/error.js";
import { IoriPromptError, messageOf } from "../core/base/error.js";
import { importFreshly } from "../core/files/fresh-imports.js";
import { onRead } from "../core/files/reads.js";
import { createWatch } from "../core/files/watch.js";
import { createFileCache } from "../engine/documents/file-cache.js";
import { SEARCH_PLACES } from "./config/places.js";
import type { Workspace, WorkspaceOptions } from "./workspace.js";

/** A workspace for a program that runs for long. Specs are read anew on each call anyway; this sees to the rest. */
export interface LiveWorkspace {
  /** As the files now are. While an edit is broken, that is the last good workspace, with the error. */
  current(): Promise<{ workspace: Workspace; error?: IoriPromptError }>;
  /** Is told of each reload that worked. */
  onReload(listener: () => void): void;
}

const POLL_MS = 400;

/** `open` is `openWorkspace` with the caller's options. The first load must work. */
export async function openLive(
  open: (options: WorkspaceOptions) => Promise<Workspace>,
  warn: OnWarning,
): Promise<LiveWorkspace> {
  importFreshly();
  const cache = createFileCache();
  const watch = createWatch();

  const load = async () => {
    // What was read before is still watched: a broken load may stop short of it.
    for (const path of watch.clear()) watch.add(path);
    const stop = onRead((path, use) => use === "input" && watch.add(path));
    const workspace = await open({ cache }).finally(stop);
    const { root, cwd } = workspace.config;
    for (const place of [...SEARCH_PLACES, "node_modules"])
      for (const folder of [root, cwd]) watch.add(join(folder, place));
    return workspace;
  };

  let state: Awaited<ReturnType<LiveWorkspace["current"]>> = { workspace: await load() };
  const listeners: (() => void)[] = [];
  const refresh = async () => {
    // What fixes a broken edit may be a file that does not exist yet, and so is not watched.
    if (!state.error && !watch.hasChanged()) return state;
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
