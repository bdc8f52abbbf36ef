import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { checkCitations } from "iori-prompt";
import { loadProject } from "iori-prompt/project";
import { countTokens } from "iori-prompt/tokenizer";
import { expect, test } from "vitest";
import { cli, cliError, cliJson, folder, git, repository, write } from "../helpers/index.js";
import { CAPPED, SHOP, TASKS } from "../helpers/shop.js";

const SPEC = "specs/001-refunds/spec.md";
const LINE = CAPPED["src/orders.js"].split("\n").findIndex((row) => row.includes("Math.min")) + 1;
const FINDING = {
  severity: "blocker",
  summary: "A refund may be twice the total.",
  fix: "Cap it at the total.",
  code: { file: "src/orders.js", line: LINE },
  spec: { file: SPEC, line: 5, quote: "must never be larger than the order's total" },
};
const replyOf = (...findings) => JSON.stringify({ findings, stale_specs: [] });

function branch(files = CAPPED) {
  const cwd = repository(SHOP);
  git(cwd, "switch", "--quiet", "--create", "work");
  return write(cwd, files);
}
const cwd = branch();

/** A model that gives these replies in turn, and then the last again. It keeps what it was asked. */
function model(...replies) {
  const home = folder({
    "asked.json": [],
    "model.cjs": `const fs = require("fs"), log = __dirname + "/asked.json", asked = JSON.parse(fs.readFileSync(log));
      fs.writeFileSync(log, JSON.stringify([...asked, fs.readFileSync(0, "utf8")]));
      const replies = ${JSON.stringify(replies)};
      console.log(replies[asked.length] ?? replies.at(-1));`,
  });
  const run = ["review", "--base", "main", "--run", `"${process.execPath}" "${join(home, "model.cjs")}"`];
  return { run, asked: () => JSON.parse(readFileSync(join(home, "asked.json"), "utf8")) };
}

test("a true finding fails the review, at the level that is asked for", async () => {
  const { run, asked } = model(replyOf(FINDING));
  const { code, stdout } = await cli([...run, `${TASKS}#T001`, "--format", "json"], { cwd });
  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    tasks: [{ seed: `${TASKS}#T001`, by: "given" }],
    findings: [FINDING],
  });
  expect(asked()[0]).toMatch(/^You are a careful reviewer.*never be larger.*"stale_specs"/s);
  const major = model(replyOf({ ...FINDING, severity: "major" })).run;
  expect((await cli(major, { cwd })).code).toBe(0);
  expect((await cli([...major, "--fail-on", "major"], { cwd })).code).toBe(3);
});

test("a miscounted line is corrected by its quote, and the seeds may come first", async () => {
  const ask = async () => replyOf({ ...FINDING, spec: { ...FINDING.spec, line: 6 } });
  const { ok, findings } = await (await loadProject({ cwd })).review([], { base: "main", ask });
  expect([ok, findings[0].spec.line]).toEqual([false, FINDING.spec.line]);
});

test.each([
  { spec: { ...FINDING.spec, file: "specs/nope.md" } },
  { spec: { ...FINDING.spec, quote: "may be any size" } },
  { code: { file: "src/orders.js", line: 1 } },
])("a finding with a false citation fails nothing: %j", async (change) => {
  const { ok, findings } = await cliJson(model(replyOf({ ...FINDING, ...change })).run, { cwd });
  expect([ok, findings[0].unverified]).toEqual([true, true]);
});

test("a diff of three times the budget is reviewed whole, with true lines", async () => {
  const rows = (name, count) => Array.from({ length: count }, (_, n) => `${name}(${n + 1}, "refund");`);
  const files = { "a.js": rows("first", 150), "b.js": rows("second", 1300), "c.js": rows("third", 150) };
  const own = branch(Object.fromEntries(Object.entries(files).map(([file, all]) => [file, all.join("\n")])));
  expect(countTokens(Object.values(files).flat().join("\n"))).toBeGreaterThan(9000);
  const { run, asked } = model(replyOf());
  const { parts } = await cliJson([...run, "--max-tokens", "3000"], { cwd: own });
  expect(asked()).toHaveLength(parts);
  expect(Math.max(...asked().map(countTokens))).toBeLessThanOrEqual(3000);
  expect(
    asked()
      .join("")
      .match(/(?<=^\+)\w+\(.*/gm),
  ).toEqual(Object.values(files).flat());
  const starts = [
    ...asked()
      .join("")
      .matchAll(/^@@ \S+ \+(\d+).*\n\+\w+\((\d+)/gm),
  ];
  expect(starts.length).toBeGreaterThan(3);
  expect(starts.map(([, line]) => line)).toEqual(starts.map(([, , number]) => number));
});

test("it asks once more after nonsense, and a command that fails, hangs or says nonsense twice is no pass", async () => {
  const fixed = model("Looks good!", replyOf());
  expect((await cliJson(fixed.run, { cwd })).ok).toBe(true);
  expect(fixed.asked()[1]).toContain("the reply holds no JSON");
  const stubborn = model('{"findings": "none"}');
  expect(await cliError(stubborn.run, { cwd })).toContain("the review failed: twice");
  expect(stubborn.asked()).toHaveLength(2);
  const withCommand = (command) => cliError(["review", "--base", "main", "--timeout", "1", "--run", command], { cwd });
  expect(await withCommand(`echo '${replyOf()}'; exit 1`)).toContain("exited with 1");
  expect(await withCommand("sleep 60")).toContain("timed out");
  expect(await cliError([...fixed.run, "--preset", "default.review"], { cwd })).toContain("does not ask for findings");
});

test("--send gives the command another format", async () => {
  const { run, asked } = model(replyOf());
  await cliJson([...run, "--send", "openai", "--model", "m", "--language", "ja"], { cwd });
  expect(JSON.parse(asked()[0])).toMatchObject({ model: "m", response_format: { json_schema: { strict: true } } });
  expect(asked()[0]).toContain("JSON オブジェクト");
});

const HOSTILE = "100%\n::set-output name=a::b\r##[error]x \x1b[2J [link](1) {0}";
const hostile = () =>
  model(
    JSON.stringify({
      findings: [
        { ...FINDING, summary: HOSTILE },
        { ...FINDING, code: { file: HOSTILE, line: -1 } },
      ],
      stale_specs: [{ file: SPEC, line: 5, why: HOSTILE }],
    }),
  ).run;

test.each(["table", "github"])("a model's text stays text in the format %s", async (format) => {
  const { stdout } = await cli([...hostile(), "--format", format], { cwd });
  expect(stdout).not.toMatch(/^\s*::set|##\[|\r/m);
  expect(stdout).not.toContain("\x1b");
  expect(stdout).toContain(
    format === "table"
      ? `blocker  src/orders.js:${LINE}`
      : `::error file=src/orders.js,line=${LINE},title=blocker::100%25 `,
  );
  expect(stdout).toContain("1 blocker, 1 unverified, 1 stale spec");
});

test("the SARIF is valid by its published schema", async () => {
  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const { $schema, id, ...rules } = schema;
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(rules);
  const log = JSON.parse((await cli([...hostile(), "--format", "sarif"], { cwd })).stdout);
  expect(validate(log) || validate.errors).toBe(true);
  expect(validate({ ...log, runs: [{}] })).toBe(false);
  expect(log.runs[0].results.map(({ level }) => level)).toEqual(["error", "note"]);
  expect(log.runs[0].results[0].message.text).toContain("\\[link\\](1) {{0}}");
});

test("citations in prose are checked too, in any unit of offsets", async () => {
  const bundle = await cliJson("prompt --base main --offset-unit utf8", { cwd });
  const reply = `根拠は${SPEC}:5-6。See \`orders.js:${LINE}\`, specs/nope.md:9999 and ${SPEC}:500, at 10:30 on example.com:443 or https://a.example/b.js:3.`;
  expect(checkCitations(bundle, reply)).toEqual({
    ok: false,
    citations: [
      { file: SPEC, line: 5 },
      { file: "orders.js", line: LINE },
      { file: "specs/nope.md", line: 9999, fault: expect.stringContaining("no such file") },
      { file: SPEC, line: 500, fault: "line 500 was not in the prompt" },
    ],
  });
  const home = folder({ "prompt.json": bundle });
  const validate = (input) => cli("validate --prompt prompt.json", { cwd: home, input });
  expect(await validate(reply)).toMatchObject({ code: 3, stdout: expect.stringContaining("4 citations, 2 false") });
  expect(await validate(`Fine: ${replyOf(FINDING)}`)).toMatchObject({ code: 0, stdout: "2 citations, 0 false\n" });
});
