import { resolve } from "node:path";
import { own } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { suggest } from "../../../core/base/near-match.js";
import { sessionOf } from "../../../project/hook/session.js";
import { eventOf } from "../../hook/events.js";
import { HOOK_CLIENTS } from "../../hook/settings.js";
import type { Result, Shell } from "../shell.js";

/** A client may never close standard input, so the event ends where its JSON does. */
const WAIT_MS = 3000;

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
  const { kind, session: id, cwd = process.cwd(), isResumed, reply } = eventOf(client, await readEvent());
  if (kind === "other") return {};
  const session = sessionOf(id, resolve(flags.root ?? cwd));
  if (kind === "start") return session.start(isResumed).then(() => ({}));
  const text = await session.stop(async (start, diff, told) => {
    const { reminderOf } = await import("../../../project/hook/reminder.js");
    return reminderOf(await open({ cwd: start, onWarning() {}, onNotice() {} }), diff, told);
  });
  return text ? { json: reply(text) } : {};
}
