// Node never loads a URL twice. So once a project's code has changed, it is imported under a new query, and a hook hands
// that query on to the files that it imports. The old modules stay in memory: a few kilobytes for each such edit.
import { createRequire, register } from "node:module";
import { fileURLToPath } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { lazily } from "../base/data.js";
import { importTypeScript, importWith, isTypeScript } from "./import-module.js";
import { noteRead } from "./reads.js";
import { createWatch } from "./watch.js";

const HOOKS = `let port;
export const initialize = (given) => { port = given; };
export async function resolve(specifier, context, next) {
  const query = /\\?iori-edit=\\d+$/.exec(context.parentURL ?? "")?.[0];
  if (!query || !/^[.#]/.test(specifier)) return next(specifier, context);
  if (specifier[0] === ".") port.postMessage(new URL(specifier, context.parentURL).href);
  const found = await next(specifier, context);
  if (!found.url.startsWith("file:")) return found;
  port.postMessage(found.url);
  return { ...found, url: found.url.replace(/\\?.*|$/, query) };
}`;

/** Makes each later import of a project's code see it as it then is, and notes the files that such code is made of. */
export function importFreshly(): void {
  const { cache } = createRequire(process.execPath);
  const watch = createWatch();
  let edit = 0;
  const port = lazily(() => {
    const { port1, port2 } = new MessageChannel();
    register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data: port2, transferList: [port2] });
    port1.unref();
    return port1;
  });

  importWith(async (url) => {
    if (watch.hasChanged()) {
      edit++;
      for (const path of watch.clear()) delete cache[path];
    }
    const [heard, required] = [port(), new Set(Object.keys(cache))];
    watch.add(fileURLToPath(url));
    try {
      return await (isTypeScript(url) ? importTypeScript(url, false) : import(`${url}?iori-edit=${edit}`));
    } finally {
      for (let next = receiveMessageOnPort(heard); next; next = receiveMessageOnPort(heard))
        watch.add(fileURLToPath(next.message));
      // What CommonJS requires, and what jiti compiles, passes no hook.
      for (const path of Object.keys(cache)) if (!required.has(path) && !/[\\/]jiti[\\/]/.test(path)) watch.add(path);
      for (const path of watch.stamps.keys()) noteRead(path, "input");
    }
  });
}
