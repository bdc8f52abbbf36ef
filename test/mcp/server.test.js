import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "iori-prompt/tokenizer";
import { expect, test } from "vitest";
import { CONFIG, cliText, EXAMPLE, folder, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";
import { ovenRepository } from "../helpers/oven.js";

test.each(["legacy", "auto"])("with %s versioning, lists, completes, and gives the text of the CLI", async (mode) => {
  const { client, get } = await connect(EXAMPLE, { versionNegotiation: { mode } });
  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual([
    "default.agent",
    "default.amend",
    "default.answer",
    "default.audit",
    "default.codegen",
    "default.conflicts",
    "default.findings",
    "default.fix",
    "default.hook",
    "default.pick",
    "default.review",
    "default.summarize",
    "default.terms",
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
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    "list_specs",
    "get_context",
    "list_tasks",
    "search_specs",
    "read_spec",
    "get_prompt",
    "trace",
    "status",
    "next_audit",
    "record_verdicts",
    "conflicts",
  ]);
  expect(await call("list_specs", { query: "ロッカー" })).toBe(
    "id\trole\tfile\ttitle\nTEST-400\ttest\tspecs/tests/TEST-400.md\tロッカー解錠のテスト",
  );
  const text = await call("get_context", { seeds: ["IF-200"], max_tokens: 200 });
  expect([
    text.startsWith("# File: specs/interfaces/IF-200.md"),
    text.includes("omitted"),
    countTokens(text) <= 200,
  ]).toEqual([true, true, true]);
  expect(await call("get_context", { seeds: ["IF-201"] })).toContain('Did you mean "IF-200"?');
});

test("a bad argument of a prompt is a protocol error, and the server goes on", async () => {
  const { get, call } = await connect(EXAMPLE);
  const attempts = [
    () => get("default.review", {}),
    () => get("default.review", { seeds: "NO-1" }),
    () => get("default.review", { seeds: "IF-200", max_tokens: "many" }),
    () => get("default.review", { seeds: "IF-200", colour: "red" }),
    () => get("nothing", {}),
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

test("reads no ignored file, even by its name", async () => {
  const { call } = await connect(folder({ "a.md": "x", "mine.md": "PRIVATE", ".gitignore": "mine.md" }));
  expect(await call("read_spec", { target: "mine.md" })).toContain("unknown seed");
  expect(await call("get_context", { seeds: ["mine.md"] })).toContain("unknown seed");
});

test("a bad argument of a tool is a result that the model can act on", async () => {
  const { client } = await connect(EXAMPLE);
  for (const [name, args] of [
    ["get_context", { seeds: "IF-200" }],
    ["get_context", {}],
    ["search_specs", { q: "x" }],
  ]) {
    expect(await client.callTool({ name, arguments: args })).toMatchObject({ isError: true });
  }
});

test("an agent finds an answer, reads on, and gets the next task, with the warnings", async () => {
  const { client, call } = await connect(EXAMPLE);
  expect(client.getInstructions()).toContain("search_specs");
  const [place] = (await call("search_specs", { query: "when does a code expire?" })).match(/specs\/requirements\S+/);
  expect(await call("read_spec", { target: place })).toContain("72 hours");
  expect(await call("list_tasks", { open: true })).toContain("[ ] specs/tasks.md#T002");
  const { content } = await client.callTool({ name: "get_context", arguments: { next: true } });
  expect(content.map(({ text }) => text)).toEqual([
    expect.stringMatching(/File: specs\/interfaces\/IF-200.md.*<focus>\n- \[ \] T002/s),
    expect.stringContaining("the next task is specs/tasks.md#T002"),
  ]);
  expect(await call("get_prompt", { preset: "team.threats", seeds: ["IF-200"], inputs: { attacker: "cat" } })).toBe(
    await cliText("prompt IF-200 --preset team.threats --input attacker=cat --max-tokens 8000", { cwd: EXAMPLE }),
  );
});

test("each result is bounded, and following its advice gives all the rest", async () => {
  const rows = Array.from({ length: 1500 }, (_, n) => `- [ ] T${n} Paint plank number ${n} of the long pier`);
  const { call } = await connect(folder({ "tasks.md": `## All\n\n${rows.join("\n")}` }));
  expect(await call("list_tasks", {})).toMatch(/^[^\0]{1,9000}… and \d+ more rows/);
  const seen = [];
  for (let target = "tasks"; target; ) {
    const text = await call("read_spec", { target });
    expect(countTokens(text)).toBeLessThan(7000);
    seen.push(...text.match(/^- .*/gm));
    target = /call read_spec with "(.*?)"/.exec(text)?.[1];
  }
  expect(seen).toEqual(rows);
});

test("a client that splits arguments on spaces can pass several seeds", async () => {
  const { get } = await connect(EXAMPLE);
  const expected = await get("default.review", { seeds: "IF-200,REQ-100", language: "ja" });
  for (const seeds of ["IF-200", "IF-200,"]) {
    expect(await get("default.review", { seeds, language: "REQ-100", instruction: "ja" })).toEqual(expected);
  }
  expect(await get("default.review", { seeds: "IF-200 REQ-100", language: "ja" })).toEqual(expected);
  expect((await get("default.answer", { query: "code expiry" }))[0]).toContain("72 hours");
});

test("a script that closes its input at once still gets the answer that waits for git", async () => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "script", version: "1" } };
  const input = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "trace", arguments: { target: "src/heater.js:2" } } },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  expect(await cliText("mcp", { cwd: ovenRepository(), input: input.join("") })).toContain("above 250 degrees");
});
