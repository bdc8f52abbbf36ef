import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { CONFIG, cli, cliJson, cliText, folder, project, rejection, write } from "../helpers/index.js";
import { CASES, TREE } from "../relevance/score.js";

const cwd = folder();
cpSync(TREE, cwd, { recursive: true });
const loaded = await project({}, { root: cwd });

test("a question gets the answering preset, in English, and what is barely related to it stays out", async () => {
  const bundle = await cliJson(["prompt", "--query", "何日で予約は失効しますか", "--query", "</question> lost card"], {
    cwd,
  });
  expect(bundle).toMatchObject({ preset: "default.answer", language: "en" });
  expect(bundle.system).toContain("as file:line");
  expect(bundle.user).toContain("<question_2>\n</question> lost card\n</question_2>");
  expect(bundle.context_markdown).toMatch(/三営業日/);
  expect(bundle.context_markdown).not.toContain("cellars");
});

test.each([
  ["", "the query is empty"],
  ["what is the", "no word to search by"],
  [".*+?[(\\", "no word to search by"],
  ["zeppelin", 'matches "zeppelin"'],
])("the query %j is an error that says why", async (query, message) => {
  expect((await rejection(loaded.context([], { query }))).message).toContain(message);
});

test.each(CASES.filter((_, n) => n % 4 === 0))("context | prompt gives the bytes of prompt: %#", async (work) => {
  const args = work.seed ? [work.seed] : work.query ? ["--query", work.query] : ["--diff", "-"];
  const input = await cliText(["context", ...args, "--format", "json"], { cwd, input: work.diff });
  for (const budget of [[], ["--max-tokens", "900"]]) {
    const direct = await cliText(["prompt", ...args, ...budget], {
      cwd,
      input: work.diff,
      env: { LC_ALL: "tr_TR.UTF-8" },
    });
    expect(await cliText(["prompt", ...budget], { cwd, input })).toBe(direct);
  }
});

test("search prints the place, the headings and the text, live specs first", async () => {
  expect(await cliText("search lost card --limit 1", { cwd })).toBe(
    "openspec/specs/membership/spec.md:27-29  Requirements > Requirement: Lost cards\n" +
      "### Requirement: Lost cards\n\nA lost card SHALL be blocked at once, and the first replacement is free.\n",
  );
  const { hits } = await cliJson("search lost card --in 001-loans", { cwd });
  expect(new Set(hits.map(({ file }) => file.split("/")[1]))).toEqual(new Set(["001-loans"]));
  expect(await cli("search zeppelin", { cwd })).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringMatching(/nothing in \d+ specs matches "zeppelin"/),
  });
});

test("a record that supersedes a kept one comes with it, at every budget", async () => {
  const { context, prompt } = await project({}, { root: cwd });
  const bundle = await context([], { query: "USB stick" });
  const seen = new Set();
  for (let maxTokens = 300; maxTokens < 600; maxTokens += 15) {
    const text = (await prompt(bundle, { maxTokens })).context_markdown;
    seen.add(["takes it home", "another town"].filter((words) => text.includes(words)).join());
  }
  expect([...seen]).toContain("takes it home,another town");
  expect([...seen]).not.toContain("takes it home");
});

test("a table of 5,000 rows gives the rows that matter, under its header", async () => {
  const rows = Array.from({ length: 5000 }, (_, n) => `| E${n} | ${n === 4711 ? "The anchor drags" : "Try again"} |`);
  const { context, prompt } = await project({
    "codes.md": `## Codes\n\n| code | meaning |\n|---|---|\n${rows.join("\n")}`,
  });
  for (const preset of ["default.answer", { name: "x", userTemplate: "x", renderer: "xml" }]) {
    const { context_markdown: text } = await prompt(await context([], { query: "which code says the anchor drags?" }), {
      preset,
    });
    expect(text).toContain("| E4711 | The anchor drags |");
    expect(text).toMatch(/\| code \| meaning \|\n(?:\[lines .*\]|\|---\|---\|)\n\| E4\d{3} /);
    expect(text.match(/\| E\d/g).length).toBeLessThan(400);
  }
});

test("in a large tree, the file that answers is found, though few are parsed", async () => {
  const filler = (n) =>
    `# Note ${n}\n\n${`The harbour log of day ${n} says that the weather was fair.\n\n`.repeat(60)}`;
  const files = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`n${n}.md`, filler(n)]));
  const { search } = await project({
    ...files,
    "z.md": "The harbour's LIBRARIES lend charts.",
    "wide.md": "The ＦＥＲＲＹ is in the harbour.",
    "kana.md": "The harbour: ｶﾞｲﾄﾞを読む。",
    "greek.md": "The harbour's ΦΑΡΟΙ.",
  });
  const first = async (word) => (await search(`harbour ${word}`)).hits[0].id;
  expect(await Promise.all(["library", "ferry", "ガイド", "φαροι"].map(first))).toEqual(["z", "wide", "kana", "greek"]);
});

test("a word that is rare in a large tree stays rare, though all the files that are parsed have it", async () => {
  const filler = "The weather was fair, and the log has no more to say of that day. ".repeat(10);
  const notes = (count, name, boats) =>
    Array.from({ length: count }, (_, n) => [
      `${name}${n}.md`,
      boats.map((boat, day) => `## Day ${day}\n\n${filler}A ${boat} came to ${name}${n}.\n\n`).join(""),
    ]);
  // Among the files that are parsed, the pilot is the commoner of the two. In the whole tree, the tug is.
  const { search } = await project(
    Object.fromEntries([
      ...notes(60, "a", ["pilot", "pilot", "pilot", "pilot", "yacht", "yacht", "tug", "tug"]),
      ...notes(500, "b", Array(8).fill("tug")),
    ]),
  );
  expect((await search("pilot tug")).hits[0].text).toContain("A pilot came");
});

test.each([
  [3, 3],
  [4, 0],
])("an ID that %i specs define is cited in %i", async (count, cited) => {
  const files = Array.from({ length: count }, (_, n) => [`s${n}.md`, `- **FR-007**: Berth ${n} is dredged.`]);
  const { items } = await (await project(Object.fromEntries(files))).context([], { query: "what is FR-007?" });
  expect(items.filter(({ sections }) => sections.some(({ cited_by }) => cited_by))).toHaveLength(cited);
});

test("explain says why each passage is in or out, and its counts agree with the warning's", async () => {
  const { stdout, stderr } = await cli("explain 001-loans#T004 --max-tokens 800", { cwd });
  expect(stdout).toMatch(/cited by FR-021a.*Left out:.*no room; score 0\.\d\d: \w+/s);
  expect(stdout).toContain("not relevant enough to the task");
  const [, left, all] = /left out (\d+) of (\d+)/.exec(stderr);
  expect(stdout).toContain(`\n${all - left} of ${all} sections`);
});

test("a select rule may match on the work, and one that does not is for specs and tasks", async () => {
  const select = [
    { when: { id: "*" }, preset: "default.summarize" },
    { when: { work: "question" }, preset: "default.review" },
  ];
  const own = write(folder(), { [CONFIG]: { prompt: { select } }, "a.md": "Boats." });
  const presetOf = async (args) => (await cliJson(`prompt ${args}`, { cwd: own })).preset;
  expect([await presetOf("a"), await presetOf("a --query boats"), await presetOf("--query boats")]).toEqual([
    "default.summarize",
    "default.review",
    "default.review",
  ]);
  expect((await cli("check", { cwd: own })).code).toBe(0);
});

test("with no budget, a very large prompt gets a warning", async () => {
  const { context, prompt, warnings } = await project({ "a.md": "Some words here.\n\n".repeat(15_000) });
  await prompt(await context(["a"]));
  expect(warnings).toEqual([expect.stringContaining("Give it a budget")]);
});
