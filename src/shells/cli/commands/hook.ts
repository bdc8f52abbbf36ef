import { resolve } from "node:path";
import { own } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { suggest } from "../../../core/base/near-match.js";
import { findConfig } from "../../../project/config/find-config.js";
import { repositoryAround, sessionOf } from "../../../project/hook/session.js";
import { eventOf } from "../../hook/events.js";
import { HOOK_CLIENTS } from "../../hook/settings.js";
import { projectAround } from "../agent-files.js";
import type { Result, Shell } from "../shell.js";

/** A client may never close standard input, so the event ends where its JSON does. */
const WAIT_MS = 3000;
/** Cursor drops a longer message whole. */
const MOST_CHARACTERS = 9000;

function readEvent(): Promise<unknown> {
  return new Promise((resolve, reject) => {
    let text = "";
    const giveUp = () => reject(new IoriPromptError("USAGE", "standard input has no event as JSON"));
    setTimeout(giveUp, WAIT_MS).unref();
    process.stdin
      .setEncoding("utf8")
      .on("end", giveUp)
      .on("error", giveUp)
      .on("data", (chunk) => {
        text += chunk;
        try {
          resolve(JSON.parse(text.replace(/^\uFEFF/, "")));
        } catch {
          // More may come.
        }
      });
  });
}

export async function hook({ args: [client = ""], flags, open }: Shell): Promise<Result> {
  if (!own(HOOK_CLIENTS, client))
    throw new IoriPromptError(
      "USAGE",
      lines("hook needs the name of a client", suggest(client, Object.keys(HOOK_CLIENTS))),
    );
  const { kind, session: id, folders, isResumed, reply } = eventOf(client, await readEvent());
  if (kind === "other") return {};
  const given = (flags.root ? [flags.root] : folders.length > 0 ? folders : ["."]).map((folder) => resolve(folder));
  const inGit = given.filter(repositoryAround);
  const texts: (string | undefined)[] = [];
  for (const cwd of inGit.length > 0 ? inGit : given) {
    const session = sessionOf(given.length > 1 ? `${id} ${cwd}` : id, cwd);
    if (kind === "start") await session.start(isResumed);
    else
      texts.push(
        await session.stop(async (start, diff, told) => {
          const { reminderOf } = await import("../../../project/hook/reminder.js");
          // A config is found from any folder below it. Without one, a subfolder must not be taken for the project.
          const { path } = await findConfig({ config: flags.config, root: flags.root, cwd: start }, () => {});
          return reminderOf(
            await open({ cwd: path ? start : projectAround(start), onWarning() {}, onNotice() {} }),
            diff,
            told,
          );
        }),
      );
  }

  const text = texts.filter(Boolean).join("\n\n").slice(0, MOST_CHARACTERS);
  return text ? { json: reply(text) } : {};
}
