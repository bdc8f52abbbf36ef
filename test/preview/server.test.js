import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { cliError, folder } from "../helpers/index.js";
import { startPreview } from "../helpers/preview.js";

const ignore = () => {};

async function send(url, { body, ...options } = {}) {
  const sent = request(url, { method: body ? "POST" : "GET", ...options });
  // A refused body may still be on its way when the test ends the server.
  sent.on("error", ignore).on("socket", (socket) => socket.off("error", ignore).on("error", ignore));
  if (body) sent.write(body);
  const [response] = await once(sent.end(), "response");
  return { status: response.statusCode, text: await text(response) };
}

test("it answers only its own page", async () => {
  const { url } = await startPreview();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const { port, origin } = new URL(url);
  const foreign = [
    { host: `evil.test:${port}` },
    { host: "127.0.0.1" },
    { origin: "http://evil.test" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
  ];
  for (const path of ["", "api/catalog"]) {
    for (const headers of foreign) expect((await send(url + path, { headers })).status).toBe(403);
    for (const headers of [{ origin }, { host: `localhost:${port}` }])
      expect((await send(url + path, { headers })).status).toBe(200);
  }
});

test("no request reads a file that is ignored or outside the root", async () => {
  const outside = join(folder({ "o.md": "# Outside\n\nclassified" }), "o.md");
  const { url } = await startPreview({
    ".gitignore": "private.md",
    "private.md": "# Private\n\nclassified",
    "specs/link.md": { symlink: outside },
    "specs/pointer.md": `# Pointer\n\n[a](../private.md) [b](link.md) #[[file:${outside}]]`,
  });
  const questions = ["private.md", outside, "specs/link.md", "specs/pointer.md"].map((seed) => ({ seeds: [seed] }));
  for (const question of [...questions, { query: "private outside" }]) {
    const answer = await send(`${url}api/answer`, { body: JSON.stringify(question) });
    expect([answer.status, answer.text.includes("classified")]).toEqual([200, false]);
  }
  for (const path of ["/private.md", `/../..${outside}`]) expect((await send(url, { path })).status).toBe(404);
});

test("a huge or wrong body is refused, and the server goes on", async () => {
  const { url } = await startPreview();
  const body = Buffer.alloc(11 << 20, 32);
  for (const headers of [{}, { "content-length": body.length }]) {
    expect(await send(`${url}api/answer`, { body, headers })).toEqual({
      status: 413,
      text: expect.stringContaining("10 MiB"),
    });
  }
  for (const wrong of ["{", "null", '{"seeds":"a"}', '{"inputs":{"a":1}}'])
    expect((await send(`${url}api/answer`, { body: wrong })).status).toBe(400);
  expect((await send(url)).status).toBe(200);
});

test("a port in use is a clear error, and Ctrl-C ends the server", async () => {
  const { url, cwd, child } = await startPreview();
  expect(await cliError(`preview --port ${new URL(url).port}`, { cwd })).toContain("it is in use");
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
});
