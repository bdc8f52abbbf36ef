import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { inject } from "vitest";
import { folder } from "./index.js";

export const PASSWORD = "s3cret-word";

/** A server on a free loopback port that accepts, and then says nothing. */
export async function silentServer() {
  const server = createServer((socket) => socket.on("error", () => {}).resume());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

export async function freePort() {
  const server = await silentServer();
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export const redisUrl = (port, password = PASSWORD) => `redis://:${password}@127.0.0.1:${port}`;

export async function startRedis() {
  const port = await freePort();
  const args = ["--port", `${port}`, "--bind", "127.0.0.1", "--requirepass", PASSWORD, "--save", ""];
  const server = spawn(inject("redis"), args, { cwd: folder() });
  await new Promise((ready, fail) => {
    server.stdout.on("data", (chunk) => `${chunk}`.includes("Ready to accept") && ready());
    server.on("error", fail).on("exit", (code) => fail(new Error(`Redis ended with ${code}`)));
  });
  return { port, stop: () => void server.kill() };
}
