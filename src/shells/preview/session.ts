import { basename } from "node:path";
import { IoriPromptError } from "../../core/base/error.js";
import type { ReadContext } from "../../core/contracts/context.js";
import { readContext } from "../../core/contracts/read-context.js";
import { onRead } from "../../core/files/reads.js";
import { createWatch } from "../../core/files/watch.js";
import { withTrueLines } from "../../project/config/true-lines.js";
import type { LiveWorkspace } from "../../project/live-workspace.js";
import { hearingWarnings, noteWarning } from "../../project/request-warnings.js";
import type { Workspace } from "../../project/workspace.js";
import { TARGETS } from "../../prompt/providers/to-request.js";
import type { Environment } from "../../prompt/templates/environment.js";
import { answerTo } from "./answer.js";
import { forPage } from "./messages.js";
import type { Answer, Catalog, Choices, Question } from "./protocol.js";

/** All that the page can ask for. */
export interface Session {
  /** Changes whenever a file does that an answer was made from. */
  revision(): Promise<string>;
  catalog(): Promise<Catalog>;
  answer(question: Question): Promise<Answer>;
}

export interface SessionOptions {
  readonly start: Choices;
  readonly projectFlags: readonly string[];
  environment(): Environment;
}

/** A tree with no specs still has presets to try. */
const orNothing = (error: unknown) => {
  if (!(error instanceof IoriPromptError)) throw error;
  return { specs: [], tasks: [], features: [] };
};

/** A line of Markdown as it reads. */
const plain = (text: string) => text.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1").replace(/\*\*|~~|`|\\(?=\W)/g, "");

async function catalogOf(workspace: Workspace, start: Choices): Promise<Catalog> {
  const { specs } = await workspace.list(undefined, { secrets: "redact" }).catch(orNothing);
  const { tasks } = await workspace.tasks(undefined, { secrets: "redact" }).catch(orNothing);
  const first = tasks.find(({ done }) => !done)?.seed ?? specs[0]?.id;
  const isSuggested = first !== undefined && start.seeds.length === 0 && !start.query && !start.base;
  return {
    project: basename(workspace.config.root),
    start: isSuggested ? { ...start, seeds: [first] } : start,
    isSuggested,
    specs: specs.map(({ id, title }) => ({ seed: id, title })),
    tasks: tasks.map(({ seed, text, done, feature }) => ({ seed, text: plain(text), done, feature })),
    presets: workspace.registry
      .list()
      .map(({ name, description, needsContext }) => ({ name, description, needsContext })),
    providers: Object.keys(TARGETS),
  };
}

export function createSession(live: LiveWorkspace, { start, projectFlags, environment }: SessionOptions): Session {
  const watch = createWatch();
  onRead((path, use, snapshot) => use === "spec" && watch.add(path, snapshot));
  // A server that is started anew on the same port must not seem unchanged.
  let count = Date.now();
  live.onReload(() => count++);

  const refresh = async () => {
    const state = await live.current();
    if (watch.hasChanged()) {
      watch.clear();
      count++;
    }
    return state;
  };

  /** The last one is kept, so that the slider and the inputs only fit and render. */
  let last: { key: string; result: ReadContext; heard: string[] } | undefined;
  const contextFor = async (workspace: Workspace, { seeds, query, terms, diff, base, code, noGuess }: Choices) => {
    if (seeds.length === 0 && !query && !diff && !base) return null;
    const key = JSON.stringify([count, seeds, query, terms, diff, base, code, noGuess]);
    const gather = async () =>
      readContext(
        await workspace.context(seeds, {
          query: query || undefined,
          terms,
          diff: diff || undefined,
          base: base || undefined,
          withCode: code === "with-code",
          codeMap: code === "code-map",
          noGuess: Boolean(noGuess),
        }),
      );
    // What differs from a base changes with any file, and not only with those that are watched.
    const found = last?.key === key && !base ? last : { key, ...(await hearingWarnings(gather)) };
    last = found;
    for (const message of found.heard) noteWarning(message);
    return found.result;
  };

  return {
    async revision() {
      const { error } = await refresh();
      return `${count} ${error?.message ?? ""}`;
    },
    catalog: async () => catalogOf((await refresh()).workspace, start),
    async answer(question) {
      const { workspace, error } = await refresh();
      const answering = {
        workspace,
        projectFlags,
        environment: environment(),
        contextFor: (choices: Choices) => contextFor(workspace, choices),
      };
      const { result, heard } = await hearingWarnings(() => answerTo(question, answering));
      const originOf = (preset: string, key: string) => {
        const layer = workspace.registry.definitions.get(preset)?.layers.findLast(({ fields }) => key in fields);
        return layer?.files?.[key] ?? layer?.origin;
      };
      // Beside an edit that does not load, a fault of the presets before that edit would only mislead.
      const errors = (error ? [error.message] : result.errors).map((message) =>
        forPage(withTrueLines(message, workspace.config.root, originOf)),
      );
      return { ...result, errors, warnings: heard.map(forPage) };
    },
  };
}
