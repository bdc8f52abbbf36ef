import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { countTokens } from "iori-prompt/tokenizer";
import { expect, onTestFinished, test } from "vitest";
import { CLI, CONFIG, cliText, EXAMPLE, folder, write } from "../helpers/index.js";

async function connect(cwd, options) {
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, stderr: "pipe" });
  const client = new Client({ name: "test", version: "1" }, options);
  const heard = { stderr: "", errors: [] };
  transport.stderr.on("data", (chunk) => {
    heard.stderr += chunk;
  });
  client.onerror = (error) => heard.errors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const get = async (name, args) =>
    (await client.getPrompt({ name, arguments: args })).messages.map(({ content }) => content.text);
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  return { client, heard, get, call };
}

test.each(["legacy", "auto"])("with %s versioning, lists, completes, and gives the text of the CLI", async (mode) => {
  const { client, get } = await connect(EXAMPLE, { versionNegotiation: { mode } });
  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual([
    "default.answer",
    "default.codegen",
    "default.review",
    "default.summarize",
    "team.threats",
  ]);
  expect(prompts.at(-1).arguments.map(({ name }) => name)).toEqual([
    "seeds",
    "language",
    "instruction",
    "max_tokens",
    "attacker",
  ]);

  const complete = async (value) =>
    (await client.complete({ ref: { type: "ref/prompt", name: "default.review" }, argument: { name: "seeds", value } }))
      .completion.values;
  expect([await complete("if-2"), await complete("IF-200,D")]).toEqual([["IF-200"], ["IF-200,DATA-300"]]);

  const args = { seeds: "IF-200, REQ-100", language: "ja", instruction: "Brief.", max_tokens: "900", attacker: "cat" };
  const flags = "--language ja --extra-instruction Brief. --max-tokens 900 --input attacker=cat";
  expect(await get("team.threats", args)).toEqual([
    await cliText(`prompt IF-200 REQ-100 --preset team.threats ${flags}`, { cwd: EXAMPLE }),
  ]);
});

test("an agent lists specs and gets a context within its budget", async () => {
  const { client, call } = await connect(EXAMPLE);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["list_specs", "get_context"]);
  expect(await call("list_specs", { query: "ロッカー" })).toBe(
    "id\trole\tfile\ttitle\nTEST-400\ttest\tspecs/tests/TEST-400.md\tロッカー解錠のテスト",
  );
  const text = await call("get_context", { seeds: ["IF-200"], max_tokens: 200 });
  expect([text.startsWith("<!-- IF-200 -->"), text.includes("omitted"), countTokens(text) <= 200]).toEqual([
    true,
    true,
    true,
  ]);
  expect(await call("get_context", { seeds: ["IF-201"] })).toContain('Did you mean "IF-200"?');
});

test("a bad argument is a protocol error, and the server goes on", async () => {
  const { get, call } = await connect(EXAMPLE);
  const attempts = [
    () => get("default.review", {}),
    () => get("default.review", { seeds: "NO-1" }),
    () => get("default.review", { seeds: "IF-200", max_tokens: "many" }),
    () => get("default.review", { seeds: "IF-200", colour: "red" }),
    () => get("nothing", {}),
    () => call("get_context", { seeds: "IF-200" }),
    () => call("nothing", {}),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: -32602 });
  expect((await get("default.review", { seeds: "IF-200" }))[0]).toContain("Open a locker");
});

test("sees edits, and keeps warnings and a plugin's output off the protocol stream", async () => {
  const cwd = folder({
    [CONFIG]: { prompt: { plugins: ["./p.mjs"] } },
    "p.mjs":
      'console.log("loading"); export default { name: "p", userTemplate() { console.log("{}"); return "Go."; } };',
    "a.md": "First. [gone](gone.md)",
  });
  const { get, heard } = await connect(cwd);
  expect((await get("p", { seeds: "a" }))[0]).toContain("First.");
  write(cwd, { "a.md": "Second. [b](b.md)", "b.md": "A large one.\n\n".repeat(50_000) });
  expect((await get("p", { seeds: "a" }))[0]).toMatch(/Second.*large one.\s+Go.$/s);
  await expect.poll(() => heard.stderr).toMatch(/loading.*gone.md.*\{\}/s);
  expect(heard.errors).toEqual([]);
});

test("reads nothing outside the project root", async () => {
  const outer = folder({
    "secret.md": "SECRET",
    [`in/${CONFIG}`]: {
      inputs: { spec_roots: [{ root: "." }, { root: ".." }] },
      prompt: { context: { always: ["../*.md"] } },
    },
    "in/a.md": "---\ntrace: [../secret.md]\n---\n[x](../secret.md) [y](link.md) [z](out/secret.md)",
  });
  symlinkSync(join(outer, "secret.md"), join(outer, "in/link.md"));
  symlinkSync(outer, join(outer, "in/out"));
  const { get, call } = await connect(join(outer, "in"));
  expect(await call("list_specs", {})).not.toContain("secret");
  expect((await get("default.review", { seeds: "a" }))[0]).not.toContain("SECRET");
  for (const seeds of ["../secret.md", join(outer, "secret.md"), "link.md", "out/secret.md", "..", "secret"]) {
    await expect(get("default.review", { seeds })).rejects.toThrow("unknown seed");
  }
});
