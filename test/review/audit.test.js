import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { toText } from "iori-prompt";
import { loadProject } from "iori-prompt/project";
import { expect, test, vi } from "vitest";
import { CLI, CONFIG, cli, cliText, folder, git, rejection, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";
import { ALARM, edited, HEAT, OVEN, ovenRepository } from "../helpers/oven.js";
import { noise } from "../helpers/secrets.js";

const RECORD = "iori-prompt.audit.json";
const HOT = { file: "src/heater.js", line: 2, quote: "temperature > 250" };
const answer = (id, verdict, evidence = [], search = []) => ({
  id,
  demands: "D",
  does: "it does so",
  verdict,
  evidence,
  search,
});
const recordIn = (cwd) => JSON.parse(readFileSync(join(cwd, RECORD), "utf8")).verdicts;

/** Audits with a model that gives these answers, or those that a function makes of its prompt. */
async function audited(cwd, target, answers, options) {
  const [prompts, warnings] = [[], []];
  const ask = async (bundle) => {
    prompts.push(toText(bundle));
    return JSON.stringify({ verdicts: typeof answers === "function" ? answers(prompts.at(-1)) : answers });
  };
  const project = await loadProject({ cwd, onWarning: (message) => warnings.push(message) });
  const result = await project.audit(target, { ask, save: true, jobs: 1, ...options });
  return { ...result, first: result.requirements[0], prompts, warnings };
}

async function withVerdict(verdict = "met") {
  const cwd = ovenRepository();
  await audited(cwd, "heating#1.1", [answer("1.1", verdict, [HOT])]);
  return cwd;
}

/** A command that says "not_code" of each requirement that it is asked about, after running `before`. */
const model = (before = "") =>
  `node ${folder({
    "model.cjs": `const prompt = require("fs").readFileSync(0, "utf8"); ${before}
const ids = [...prompt.matchAll(/^- "(.+)", at /gm)].map((match) => match[1]);
console.log(JSON.stringify({ verdicts: ids.map((id) => ({ id, demands: "", does: "", verdict: "not_code", evidence: [], search: [] })) }));`,
  })}/model.cjs`;

test.each([
  ["met", [HOT], true],
  ["broken", [HOT], false],
  ["unknown", [], true],
  ["not_code", [], true],
])("a verdict of %s is kept, and is not asked for again", async (verdict, evidence, ok) => {
  const cwd = folder(OVEN);
  const result = await audited(cwd, "heating#1.1", [answer("1.1", verdict, evidence), answer("9.9", "broken", [HOT])]);
  expect(result).toMatchObject({ ok, requirements: [{ id: "1.1", file: HEAT, start_line: 7, verdict, evidence }] });
  expect(result.prompts[0]).toContain("temperature > 250");
  expect((await audited(cwd, "heating#1.1", [])).prompts).toEqual([]);
  const omitted = await audited(cwd, "heating#1.1", [], { again: true });
  expect([omitted.ok, omitted.first.verdict, omitted.first.failure]).toEqual([false, verdict, "the reply left it out"]);
});

test("the library writes no record unless it is told to", async () => {
  const cwd = folder(OVEN);
  await audited(cwd, "heating", [answer("1.1", "met", [HOT])], { save: undefined });
  expect(existsSync(join(cwd, RECORD))).toBe(false);
});

test.each([
  ["no evidence", []],
  ["a quote that the file lacks", [{ ...HOT, quote: "temperature > 300" }]],
  ["a wrong line for a quote that the file has twice", [{ ...HOT, line: 4, quote: "temperature" }]],
  ["only a test", [{ file: "test/heater.test.js", line: 2, quote: "setTarget(oven, 251)" }]],
  ["an empty quote", [{ ...HOT, quote: "" }]],
  ["a file that does not exist", [HOT, { ...HOT, file: "src/nope.js" }]],
  ["only the spec", [{ file: HEAT, line: 7, quote: "above 250 degrees" }]],
])("met with %s is unknown", async (_, evidence) => {
  const { first, ok } = await audited(folder(OVEN), "heating#1.1", [answer("1.1", "met", evidence)], {
    failOn: "unknown",
  });
  expect([first.verdict, first.evidence, ok]).toEqual(["unknown", [], false]);
});

test("an unknown gets one second look, at the code that has its words", async () => {
  const cwd = folder({ ...OVEN, "src/zz.js": "export const THERMO_CAP = 300;\n" });
  const cap = { file: "src/zz.js", line: 1, quote: "THERMO_CAP = 300" };
  const { first, prompts } = await audited(cwd, "heating#1.1", (prompt) => [
    prompt.includes(cap.quote) ? answer("1.1", "broken", [cap]) : answer("1.1", "unknown", [], ["THERMO_CAP"]),
  ]);
  expect([first.verdict, prompts.length]).toEqual(["broken", 3]);
  expect(prompts[2]).toContain("requirements of later features");
  const stubborn = await audited(folder(OVEN), "heating#1.1", [answer("1.1", "unknown", [], ["THERMO_CAP"])]);
  expect([stubborn.first.verdict, stubborn.prompts.length]).toEqual(["unknown", 2]);
});

test.each([
  ["lines are added above", (cwd) => write(cwd, edited("src/heater.js", "export", "log();\n\nexport")), { line: 4 }],
  ["its file is renamed", (cwd) => git(cwd, "mv", "src/heater.js", "src/hob.js"), { file: "src/hob.js" }],
  [
    "line ends change",
    (cwd) => write(cwd, { ...edited(HEAT, /\n/g, "\r\n"), ...edited("src/heater.js", /\n/g, "\r\n") }),
    {},
  ],
  ["the requirement is renumbered", (cwd) => write(cwd, edited(HEAT, "Requirement 1:", "Requirement 7:")), {}],
  ["its feature is renamed", (cwd) => git(cwd, "mv", ".kiro/specs/heating", ".kiro/specs/heat"), {}],
])("a verdict holds when %s", async (_, change, place) => {
  const cwd = await withVerdict();
  change(cwd);
  const { requirements } = await audited(cwd, undefined, [], { check: true });
  expect(requirements.filter(({ verdict }) => verdict)).toEqual([
    expect.objectContaining({ verdict: "met", evidence: [{ ...HOT, ...place }] }),
  ]);
  expect(requirements.filter(({ stale }) => stale)).toEqual([]);
});

test("a check fails where a spec that has verdicts cannot be read", async () => {
  const cwd = write(await withVerdict(), { [HEAT]: Buffer.from([0x82, 0xa0, 0x0a]), "other.md": "# Other\n" });
  const { code, stderr } = await cli("audit --check", { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining(`error: ${HEAT} is not UTF-8`)]);
});

test.each([
  ["its evidence", edited("src/heater.js", "250", "350")],
  ["its words", edited(HEAT, "250", "275")],
])("a verdict is stale when %s change, and is asked for again", async (_, change) => {
  const cwd = write(await withVerdict(), change);
  const { code, stdout } = await cli("audit --check", { cwd });
  expect([code, stdout.split("\n")[0]]).toEqual([3, `stale  ${HEAT}:7`]);
  expect(await cliText("trace heating#1.1", { cwd })).not.toContain("cited by an audit");
  expect((await audited(cwd, "heating#1.1", [answer("1.1", "not_code")])).first).toMatchObject({ verdict: "not_code" });
});

test("a feature's audit leaves the other verdicts, and drops those of requirements that are gone", async () => {
  const cwd = await withVerdict();
  await audited(cwd, "door-alarm", [answer("1.1", "unknown")]);
  expect(recordIn(cwd).map(({ file, verdict }) => `${file} ${verdict}`)).toEqual([`${ALARM} unknown`, `${HEAT} met`]);
  rmSync(join(cwd, ALARM));
  await audited(cwd, "heating#1.1", []);
  expect(recordIn(cwd).map(({ file }) => file)).toEqual([HEAT]);
});

test("the reports lead with what is broken, and a trace shows the verdict", async () => {
  const cwd = await withVerdict("broken");
  const { code, stdout } = await cli("audit --check", { cwd });
  expect(code).toBe(3);
  expect(stdout).toMatch(/^broken {2}src\/heater\.js:2\n.*1\.1 WHEN.*\n.*requirements\.md:7\n.*it does so/);
  expect(stdout).toContain("4 requirements: 1 broken, 3 never audited, 0 met.");
  const as = async (format) => (await cli(`audit --check --format ${format}`, { cwd })).stdout;
  expect(await as("github")).toContain("::error file=src/heater.js,line=2,title=broken::");
  expect(JSON.parse(await as("sarif")).runs[0].results[0].ruleId).toBe("broken");
  expect(await as("html")).toMatch(/label broken.*<mark>.*temperature &gt; 250/s);
  expect(await (await connect(cwd)).call("trace", { target: "src/heater.js:2" })).toMatch(
    /1\.1 .* sure.*audit: broken/s,
  );
  expect(await cliText("trace heating#1.1", { cwd })).toContain("src/heater.js:2  cited by an audit");
});

test("with no record, --check is no pass, and a dry run needs no command", async () => {
  const cwd = folder(OVEN);
  expect((await cli("audit --check", { cwd })).code).toBe(2);
  expect(await cliText("audit --dry-run", { cwd })).toMatch(/4 requirements in 2 calls, with \d+ tokens/);
  expect(existsSync(join(cwd, RECORD))).toBe(false);
});

test("a failed call is named and the run goes on, but several in a row end it", async () => {
  const cwd = folder(OVEN);
  const one = await cli(["audit", "--run", model('if (prompt.includes("at .kiro/specs/door")) process.exit(1);')], {
    cwd,
  });
  expect([one.code, one.stderr]).toEqual([2, expect.stringContaining(`did not judge "1.1" of ${ALARM}`)]);
  expect(one.stdout).toContain("1 never audited");
  const many = Array.from({ length: 9 }, (_, n) => [`.kiro/specs/f${n}/requirements.md`, OVEN[ALARM]]);
  const all = await cli("audit --run false --jobs 1", { cwd: write(cwd, Object.fromEntries(many)) });
  expect([all.code, all.stderr.match(/did not judge/g).length]).toEqual([2, 3]);
});

test("a killed run keeps its finished calls, and the next goes on from there", async () => {
  const cwd = folder(OVEN);
  const waits = model('if (prompt.includes("at .kiro/specs/heating")) return setTimeout(() => {}, 20000);');
  const child = spawn(process.execPath, [CLI, "audit", "--jobs", "1", "--run", waits], { cwd });
  await vi.waitFor(() => recordIn(cwd), { timeout: 20_000 });
  child.kill("SIGINT");
  await once(child, "exit");
  expect(recordIn(cwd).map(({ file }) => file)).toEqual([ALARM]);
  expect((await audited(cwd, undefined, [])).prompts.join()).not.toContain(ALARM);
});

test.each([
  ['{ "format_version": 1, "verd', /JSON/],
  ['{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> x\n}', /is not valid/],
  ['{ "format_version": 3 }', /needs a newer/],
  ['{ "format_version": 1, "verdicts": [{}] }', /is not valid/],
])("a damaged record is an error, and stays: %s", async (text, message) => {
  const cwd = folder({ ...OVEN, [RECORD]: text });
  expect((await rejection(audited(cwd, "heating", []))).message).toMatch(message);
  expect(readFileSync(join(cwd, RECORD), "utf8")).toBe(text);
  expect(await cli("trace heating", { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("no verdict is shown"),
  });
});

test("no secret reaches the model or the record", async () => {
  const secret = `ghp_${noise(1, 36)}`;
  const cwd = folder({ ...OVEN, ...edited("src/heater.js", "250) {", `250) { // ${secret}`) });
  const { prompts, first } = await audited(cwd, "heating#1.1", [{ ...answer("1.1", "met", [HOT]), does: secret }]);
  expect(prompts.join() + readFileSync(join(cwd, RECORD), "utf8")).not.toContain(secret);
  expect([first.verdict, first.stale]).toEqual(["met", undefined]);
  expect(await cliText("trace heating#1.1", { cwd })).toContain("audit: met");
});

test("a team's preset may extend the wording, in Japanese too", async () => {
  const config =
    "prompt:\n  presets:\n    team.audit:\n      extends: default.audit\n      system_template: Be strict.\n";
  const { prompts } = await audited(folder({ ...OVEN, [CONFIG]: config }), "door-alarm", [], {
    preset: "team.audit",
    language: "ja",
  });
  expect(prompts[0]).toMatch(/Be strict\..*一つずつ判定/s);
});

test("where only the second look fails, the warning names only what it left unjudged", async () => {
  let calls = 0;
  const { warnings, requirements } = await audited(
    folder({ ...OVEN, "src/heater.js": `${OVEN["src/heater.js"]}${OVEN["src/preheat.js"]}` }),
    HEAT,
    (prompt) => {
      if (calls++ === 1) throw new Error("no luck");
      return prompt.includes('"1.1", at')
        ? [answer("1.1", "met", [HOT]), answer("1.2", "unknown", [], ["latch"]), answer("2.1", "not_code")]
        : [];
    },
  );
  expect(warnings).toEqual([expect.stringMatching(/^did not judge "1.2" of .*no luck/)]);
  expect(requirements.slice(0, 2).map(({ verdict }) => verdict)).toEqual(["met", "unknown"]);
});

test("a spec that cannot be read is named, and keeps its verdicts", async () => {
  const cwd = write(await withVerdict("broken"), { [HEAT]: Buffer.from(`${OVEN[HEAT]}caf\xe9`, "latin1") });
  expect((await cli("audit --check", { cwd })).stderr).toContain(`${HEAT} is not UTF-8`);
  await audited(cwd, ALARM, [answer("1.1", "not_code")]);
  expect(recordIn(cwd).map(({ file }) => file)).toContain(HEAT);
});
