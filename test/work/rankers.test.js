import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { modelRanker, toText } from "iori-prompt";
import { countTokens } from "iori-prompt/tokenizer";
import { describe, expect, test } from "vitest";
import {
  CONFIG,
  cli,
  cliError,
  cliJson,
  cliOnTerminal,
  cliText,
  folder,
  hasTerminal,
  project,
  rejection,
  repository,
} from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";

const QUESTION = "how do I undo a release";
const SPECS = {
  "specs/ops.md": "# Operations\n\n## Rollback\n\nA rollback restores the previous image within five minutes.\n",
  "specs/notes.md": "# Changelog\n\n## Release notes\n\nEach release has notes for customers.\n",
  "specs/quota.md": "# Quota\n\n## Ceiling\n\nA tenant has at most nine volumes.\n",
  "specs/work/tasks.md": "# Tasks\n\n- [ ] T001 Publish the release notes\n",
};
const TASK = "specs/work/tasks.md#T001";
const filesOf = ({ hits, items }) => (hits ?? items).map(({ file }) => file);
const liking = (word, more) => ({
  name: "liking",
  score: ({ passages }) => passages.map(({ text }) => (text.includes(word) ? 1 : 0)),
  ...more,
});

/** A command that keeps each prompt, and gives this reply. */
const MODEL = `const fs = require("fs"); fs.appendFileSync("asked.log", fs.readFileSync(0)); console.log(fs.readFileSync("reply.log", "utf8"));`;
const withModel = (reply, files = SPECS, make = folder) =>
  make({ ...files, "model.cjs": MODEL, "reply.log": reply, ".gitignore": `*.log\n${files[".gitignore"] ?? ""}` });
const ASSIST = ["--assist", "node model.cjs"];
const askedIn = (cwd) => readFileSync(join(cwd, "asked.log"), "utf8");

describe("terms", () => {
  test("steer a prompt that does not show them, and explain does", async () => {
    const cwd = folder(SPECS);
    const asked = ["--query", QUESTION, "--terms", "rollback zeppelin"];
    expect(await cliText(["prompt", "--query", QUESTION], { cwd })).not.toContain("previous image");
    const prompt = await cliText(["prompt", ...asked], { cwd });
    expect(prompt).toContain("previous image");
    expect(prompt).not.toContain("zeppelin");
    expect(await cliText(["explain", ...asked], { cwd })).toContain("also searched for: rollback zeppelin");
    expect((await cliJson(["context", ...asked], { cwd })).work.terms).toEqual(["rollback zeppelin"]);
    expect(filesOf(await cliJson(["search", "undo", "--terms", "rollback"], { cwd }))).toEqual(["specs/ops.md"]);
  });

  test("are no work by themselves, and say so beside a whole spec", async () => {
    const { context, search, warnings } = await project(SPECS);
    expect((await rejection(search([], { terms: "rollback" }))).code).toBe("USAGE");
    expect((await rejection(search("undo", { terms: [1] }))).message).toContain("terms");
    expect(filesOf(await context(["specs/quota.md"], { terms: "rollback" }))).toEqual(["specs/quota.md"]);
    expect(warnings.join()).toContain("terms have no effect on a whole spec");
  });

  test("a search that finds little says which words it lacks, and one that finds all is silent", async () => {
    const cwd = folder(SPECS);
    const { stderr } = await cli("search undo broken release", { cwd });
    expect(stderr).toMatch(/lack "undo", "broken".*their language \(English\)/s);
    expect((await cli("search release notes", { cwd })).stderr).toBe("");
  });

  test.each([
    ["Japanese", "注文を取り消すときは `cancelOrder` を呼び、OrderService が在庫を戻します。"],
    ["Korean", "주문을 취소하면 재고가 복원됩니다."],
    ["Chinese", "取消订单时，系统会恢复库存。"],
    ["German", "Wenn eine Bestellung storniert wird, muss das System den Bestand wieder freigeben. ".repeat(4)],
  ])("the server says that the specs are in %s, and takes terms", async (language, text) => {
    const { client, call } = await connect(folder({ "a.md": `# A\n\n${text}\n\nrollback\n` }));
    expect(client.getInstructions().split("\n")[0]).toContain(`specs (in ${language})`);
    for (const terms of [["rollback"], "rollback"]) {
      expect(await call("search_specs", { query: "undo", terms })).toContain("a.md");
      expect(await call("get_context", { query: "undo", terms })).toContain("rollback");
    }
  });
});

describe("a ranker", () => {
  test("with no limit brings a passage that shares no word, among 1,000 specs", async () => {
    const filler = (n) =>
      `# Part ${n}\n\n## Release ${n}\n\n${`Release ${n} ships widget ${n * 7} to a shelf. `.repeat(12)}\n`;
    const cwd = folder({
      ...Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`specs/p${n}.md`, filler(n)])),
      "specs/ops.md": SPECS["specs/ops.md"],
      [CONFIG]: { prompt: { plugins: ["./pack.mjs"], context: { ranker: "meaning" } } },
      "pack.mjs": `export default { kind: "pack", rankers: [{ name: "meaning", limit: Infinity,
        score: async ({ passages }) => Float32Array.from(passages, ({ text }) => (/rollback/.test(text) ? 0.9 : 0.01)) }] };`,
    });
    const { call } = await connect(cwd);
    for (const query of [QUESTION, "zeppelin"]) {
      expect(await cliText(["prompt", "--query", query], { cwd })).toContain("previous image");
      expect(filesOf(await cliJson(["search", query], { cwd }))).toEqual(["specs/ops.md"]);
      expect(await call("search_specs", { query })).toContain("previous image");
    }
    expect(await cliText(["prompt", "--query", QUESTION, "--ranker="], { cwd })).not.toContain("previous image");
    expect(await cliError("search undo --ranker meanin", { cwd })).toMatch(/unknown ranker "meanin".*meaning/s);
  });

  test("sees so many passages, the best first, and the others rank below them", async () => {
    const files = Object.fromEntries(
      [1, 2, 3, 4].map((n) => [`s${n}.md`, `# S${n}\n\n## Use\n\n${"lamp ".repeat(n)}oil ${n}\n`]),
    );
    const { search } = await project(files);
    let seen;
    const score = (asked) => {
      seen = asked;
      return [0.3, 0.5];
    };
    const { hits } = await search("lamp", { ranker: { name: "two", limit: 2, score } });
    expect(seen.work).toEqual({ kind: "question", text: "lamp" });
    expect(seen.passages[0]).toMatchObject({ file: "s4.md", start_line: 3, end_line: 5, trail: ["Use"], score: 1 });
    expect(filesOf({ hits })).toEqual(["s3.md", "s4.md", "s2.md", "s1.md"]);
  });

  test("cannot take away what is cited, nor cite with its words", async () => {
    const { context, prompt } = await project({
      "f/spec.md": "# Spec\n\n## One\n\n- **FR-001**: Doors lock.\n\n## Two\n\n- **FR-002**: Lamps glow.\n",
      "f/tasks.md": "# Tasks\n\n- [ ] T001 Do FR-001\n",
    });
    const bundle = await context(["f/tasks.md#T001"], { ranker: liking("nothing", { terms: () => ["FR-002"] }) });
    const text = toText(await prompt(bundle));
    expect(text).toContain("Doors lock");
    expect(text).not.toContain("Lamps glow");
  });

  test("ranks code too", async () => {
    const files = {
      ...SPECS,
      "src/a.js": "export function revertImage() {}\n",
      "src/b.js": "export const release = 1;\n",
    };
    const { context, search } = await project(files);
    const options = { withCode: true, ranker: liking("revertImage", { limit: Number.POSITIVE_INFINITY }) };
    expect(filesOf(await search(QUESTION, options))).toEqual(["src/a.js"]);
    expect(filesOf(await context([], { query: QUESTION, ...options }))).toEqual(["src/a.js"]);
  });

  test("keeps every file of code that it scores, the best first", async () => {
    const { context } = await project({
      "tasks.md": "- [ ] T1 Join src/a.js and src/b.js",
      "src/a.js": "export const a = 1;\n",
      "src/b.js": "export const b = 2;\n",
    });
    const score = ({ passages }) => passages.map(({ file }) => (file === "src/b.js" ? 0.9 : 0.4));
    const bundle = await context(["tasks.md#T1"], { withCode: true, ranker: { name: "b", score } });
    expect(filesOf(bundle)).toEqual(["tasks.md", "src/b.js", "src/a.js"]);
  });

  test("is told each language that many of the specs are in, the commonest first", async () => {
    const [ja, ko] = ["# A\n\nlamp を点ける。\n", "# B\n\n주문을 취소한다.\n"];
    const { search } = await project({ "a.md": ko, "b.md": ja, "c.md": ja });
    const told = [];
    await search("lamp", { ranker: { name: "a", terms: ({ languages }) => told.push(...languages) && [] } });
    expect(told).toEqual(["ja", "ko"]);
  });

  test.each([
    ["throws", { score: () => JSON.parse("{") }, "JSON"],
    ["hangs", { score: () => new Promise(() => {}) }, "timed out"],
    ["gives too few", { score: () => [1] }, "gave 1 scores"],
    ["gives NaN", { score: ({ passages }) => passages.map(() => Number.NaN) }, "not a number from 0 to 1"],
    ["gives no words", { terms: () => "rollback" }, "not a list of texts"],
    ["fails after its words", { terms: () => ["rollback"], score: () => null }, "no list of scores"],
  ])("that %s costs one warning", async (_, members, said) => {
    const { context, warnings } = await project(SPECS);
    const plain = await context([], { query: QUESTION });
    expect(await context([], { query: QUESTION, ranker: { name: "odd", ...members }, timeout: 0.2 })).toEqual(plain);
    expect(warnings).toEqual([expect.stringMatching(new RegExp(`the ranker odd failed.*${said}`))]);
  });

  test.each(["redact", "allow"])("sees no secret and no ignored file, with secrets: %s", async (secrets) => {
    const token = `ghp_${"Zq8mK2xV9bN4".repeat(3)}`;
    const files = {
      ".gitignore": "private.md\nsrc/local.js\n",
      "private.md": "# Private\n\nThe release is called Nightjar.\n",
      "src/local.js": "function signRelease() { return 'Nightjar'; }\n",
      "src/send.js": `function signRelease() { return "${token}"; }\n`,
      "keys.md": `# Keys\n\n## Release with ${token}\n\nThe release uses ${token}.\n`,
      "tasks.md": `# Tasks\n\n- [ ] T001 Sign the release in src/send.js and src/local.js with ${token}\n`,
    };
    const cwd = withModel('{"picks":[1]}', files, repository);
    const { context } = await project({}, { cwd });
    const seen = [];
    const ranker = {
      name: "spy",
      limit: Number.POSITIVE_INFINITY,
      score: (asked) => seen.push(asked) && asked.passages.map(() => 1),
    };
    const diff = `--- a/x.js\n+++ b/x.js\n@@ -1 +1 @@\n-release\n+release("${token}")\n`;
    await context(["tasks.md#T001"], { ranker, secrets, withCode: true });
    expect(seen).toHaveLength(2);
    await context([], { ranker, secrets, diff, query: `release ${token}` });
    await cliText(["prompt", "tasks.md#T001", "--with-code", "--secrets", secrets, ...ASSIST], { cwd });
    for (const text of [JSON.stringify(seen), askedIn(cwd)]) {
      expect(text).toMatch(/keys\.md.*send\.js/s);
      expect(text).not.toMatch(/Zq8m|Nightjar/);
    }
  });
});

describe("--assist", () => {
  test("asks for a question's words, with the team's glossary, and explain shows them", async () => {
    const presets = { "default.terms": { inputs: { glossary: "undo is called rollback" } } };
    const files = { ...SPECS, [CONFIG]: { prompt: { presets, max_tokens: 3000 } } };
    const cwd = withModel('Sure:\n```json\n{"terms":["rollback"]}\n```', files);
    const env = { IORI_PROMPT_ASSIST: "node model.cjs" };
    expect(await cliText(["prompt", "--query", QUESTION], { cwd, env })).toContain("previous image");
    expect(askedIn(cwd)).toMatch(/how do I undo a release.*undo is called rollback/s);
    expect(await cliText(["explain", "--query", QUESTION, ...ASSIST], { cwd })).toContain(
      "assist added the words rollback",
    );
  });

  test("puts a task's picks first, and ignores a number that the outline lacks", async () => {
    const cwd = withModel('{"picks":[]}');
    expect(await cliText(["prompt", TASK, ...ASSIST], { cwd })).toBe(await cliText(["prompt", TASK], { cwd }));
    const number = Number(/\[(\d+)\] 3-5 Ceiling: A tenant/.exec(askedIn(cwd))[1]);
    const again = withModel(JSON.stringify({ picks: [999, number, -1] }));
    const { stdout, stderr } = await cli(["explain", TASK, ...ASSIST], { cwd: again });
    expect(stdout).toMatch(/Ceiling +score 1\.00, by words 0\.00.*Left out:/s);
    expect(stdout).toContain("assist raised 1 passage");
    expect(stderr).toBe("");
  });

  test.each(["Each lamp MUST glow for `n * 3` ms (see §4.2). ", "利用者が注文を取り消した場合、在庫を戻す。"])(
    "the prompt to pick from stays within 8,000 tokens: %s",
    async (sentence) => {
      const spec = (n) => `# S\n\n## ${sentence}${n}\n\n${n} ${sentence.repeat(20)}\n`.replaceAll(" ", ` ${n % 9} `);
      const files = Array.from({ length: 150 }, (_, n) => [
        `specs/area-${n}/a-long-name-${n}.md`,
        spec(n).replace(/^(#+) \d/gm, "$1"),
      ]);
      const { context } = await project(Object.fromEntries(files));
      const asked = [];
      const ranker = modelRanker(async (bundle) => asked.push(toText(bundle)) && '{"picks":[1]}');
      await context([], { ranker, diff: `--- a/x\n+++ b/x\n@@ -0,0 +1,900 @@\n${`+${sentence}\n`.repeat(900)}` });
      expect(asked).toHaveLength(1);
      expect(asked[0]).toContain("[50]");
      expect(countTokens(asked[0])).toBeLessThanOrEqual(8000);
    },
  );

  test.each([
    ["echo no model >&2; exit 7", "exited with 7: no model"],
    ["echo I like turtles", "holds no JSON"],
    [`echo '{"picks":[4000]}'`, "no number of the outline"],
    ["sleep 300 & echo $! > pid.log; wait", "timed out after 1 s"],
  ])("%s gives one warning, and the prompt of words alone", async (command, said) => {
    const cwd = withModel("");
    const args = ["prompt", TASK, "--with-code"];
    const { code, stdout, stderr } = await cli([...args, "--assist", command, "--timeout", "1"], { cwd });
    expect({ code, stdout }).toEqual({ code: 0, stdout: await cliText(args, { cwd }) });
    expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(said)]);
    if (!existsSync(join(cwd, "pid.log"))) return;
    const status = `/proc/${readFileSync(join(cwd, "pid.log"), "utf8").trim()}/status`;
    await expect.poll(() => existsSync(status) && !/State:\s+Z/.test(readFileSync(status, "utf8"))).toBe(false);
  });

  test("takes --send, and is the user's own to name", async () => {
    const cwd = withModel('{"terms":["rollback"]}');
    await cliText(["search", "undo", ...ASSIST, "--send", "json"], { cwd });
    expect(JSON.parse(askedIn(cwd)).preset).toBe("default.terms");
    expect(await cliError(["search", "undo", ...ASSIST, "--ranker", "x"], { cwd })).toContain("not both");

    const named = withModel("", { ...SPECS, [CONFIG]: { prompt: { context: { ranker: "node model.cjs" } } } });
    expect(await cliError("search undo", { cwd: named })).toContain("unknown ranker");
    const { call } = await connect(cwd);
    expect(await call("search_specs", { query: "undo", assist: "node model.cjs" })).toContain("wrong arguments");
  });

  test.runIf(hasTerminal)("shows a progress line on a terminal", async () => {
    const { stdout } = await cliOnTerminal('search undo --assist "node model.cjs"', {
      cwd: withModel('{"terms":["rollback"]}'),
    });
    expect(stdout).toMatch(/waiting for the model.*previous image/s);
  });
});
