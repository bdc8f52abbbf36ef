import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { IoriPromptError } from "../../../core/base/error.js";
import { openLive } from "../../../project/live-workspace.js";
import { noteWarning } from "../../../project/request-warnings.js";
import { servePreview } from "../../preview/server.js";
import { createSession } from "../../preview/session.js";
import { environmentOf, type Result, type Shell } from "../shell.js";
import { print, tell } from "../streams.js";

interface PreviewFlags {
  port?: number;
  query?: string[];
  terms?: string[];
  withCode?: boolean;
  codeMap?: boolean;
  base?: string;
  next?: boolean;
  preset?: string;
  language?: string;
  maxTokens?: number;
}

export async function preview({ args, flags, open, warn }: Shell<PreviewFlags>): Promise<Result> {
  const {
    port = 0,
    query = [],
    preset = "",
    language = "",
    maxTokens = "",
    config,
    root,
    store,
    ranker,
    assist,
    send,
  } = flags;
  if (port > 65_535) throw new IoriPromptError("USAGE", `--port takes a number up to 65535, not ${port}`);
  const live = await openLive(
    (options) => open({ ...options, confined: true, onWarning: noteWarning, onNotice: noteWarning }),
    warn,
  );
  const named = Object.entries({ config, root, store, ranker, assist, send }).flatMap(([name, value]) =>
    value ? [`--${name}`, value] : [],
  );
  const code = flags.withCode ? "with-code" : flags.codeMap ? "code-map" : "";
  const seeds = flags.next ? [await (await live.current()).workspace.nextSeed(args)] : [...args];
  const session = createSession(live, {
    start: {
      seeds,
      query: query.join(" "),
      terms: flags.terms?.join(" ") ?? "",
      diff: "",
      base: flags.base ?? "",
      code,
      preset,
      language,
      budget: `${maxTokens}`,
      inputs: {},
    },
    projectFlags: config === false ? ["--no-config", ...named] : named,
    environment: environmentOf,
  });
  const server = await servePreview(session, port, warn);
  await print(`http://127.0.0.1:${(server.address() as AddressInfo).port}/\n`);
  if (!flags.quiet) tell("Open that address. The page follows your edits, and Ctrl-C ends it.");
  await once(server, "close");
  return {};
}
