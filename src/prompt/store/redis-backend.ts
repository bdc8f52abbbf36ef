import { isIP } from "node:net";
import { IoriPromptError, lines } from "../../core/base/error.js";
import type { Backend } from "./backend.js";

const SWAP = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('SET', KEYS[1], ARGV[2]) end";

/** Connects on first use and never retries: the caller has a deadline, and a fallback. */
export async function redisBackend(url: string): Promise<Backend> {
  const { createClient } = await import("redis").catch((cause) => {
    const hint = "Install it beside iori-prompt: npm install redis";
    throw new IoriPromptError("STORE_UNAVAILABLE", lines("a redis: store needs the redis package", hint), { cause });
  });
  const closing = new AbortController();
  const { protocol, hostname } = new URL(url);
  // A host that serves many routes by the name in the handshake. An address is no name.
  const isNamed = protocol === "rediss:" && isIP(hostname.replace(/^\[|\]$/g, "")) === 0;
  const socket = { reconnectStrategy: false, signal: closing.signal } as const;
  const client = createClient({ url, socket: isNamed ? { ...socket, tls: true, servername: hostname } : socket });
  // The call that fails gets the error. With no listener, it would also end the process.
  client.on("error", () => {});
  let connecting: Promise<unknown> | undefined;
  const connected = async () => {
    connecting ??= client.connect();
    await connecting;
    return client;
  };
  return {
    get: async (key) => (await connected()).get(key),
    async swap(key, expected, value) {
      const redis = await connected();
      const reply =
        expected === null
          ? redis.set(key, value, { condition: "NX" })
          : redis.eval(SWAP, { keys: [key], arguments: [expected, value] });
      return (await reply) !== null;
    },
    async keys(prefix) {
      const found = new Set<string>();
      const pages = (await connected()).scanIterator({
        MATCH: `${prefix.replace(/[\\*?[\]]/g, "\\$&")}*`,
        COUNT: 1000,
      });
      for await (const page of pages) for (const key of page) found.add(key);
      return [...found];
    },
    close() {
      if (client.isOpen) client.destroy();
      closing.abort();
    },
  };
}
