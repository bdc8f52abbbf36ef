import { describe, expect, test } from "vitest";
import { cli, cliError, cliText, commit, git, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";
import { GLOWS, LAMP, LATER, PUMP, pond, RECORD, SPEC, STOPS, specOf, verdict } from "../helpers/pond.js";
import { noise } from "../helpers/secrets.js";

const check = async (cwd, ...more) => (await cli(["audit", "--check", ...more], { cwd })).code;

describe("handing in verdicts", () => {
  test("one bad verdict is refused with its reason, and the others are kept", async () => {
    const { project, row } = await pond({ [LATER]: specOf("The gate MUST lock."), ".env": "DEPTH=90\n" });
    const { ok, refused, requirements } = await project.record([
      verdict(`${SPEC}#L5`, "met", { ...STOPS, line: 40 }),
      verdict("FR-001", "met", STOPS),
      verdict(LAMP, "met", { file: ".env", line: 1, quote: "DEPTH=90" }),
      verdict("002-deep#FR-001", "met", { file: "src/pump.js", line: 5, quote: "must not overflow" }),
      { id: LAMP, verdict: "fine" },
    ]);
    expect([ok, requirements.length]).toEqual([false, 1]);
    expect(refused.map(({ reason }) => reason).sort()).toEqual([
      expect.stringContaining("needs a quoted line of code"),
      expect.stringContaining('"verdict" must be'),
      expect.stringContaining("or it is private"),
      expect.stringContaining("it names 2 requirements"),
    ]);
    expect(await row()).toMatchObject({ verdict: "met", by: "agent", evidence: [STOPS] });
  });

  test("a quote that the file has twice is corrected only if one place is close by", async () => {
    const twice = `export function a() {\n  glow();\n}\n${"\n".repeat(20)}export function b() {\n  glow();\n}\n`;
    const { project } = await pond({ "src/lamp.js": twice });
    const cited = (line) => project.record([verdict(LAMP, "met", { file: "src/lamp.js", line, quote: "glow();" })]);
    expect([(await cited(23)).requirements[0].evidence[0].line, (await cited(12)).refused[0].reason]).toEqual([
      25,
      expect.stringContaining("lines 2, 25"),
    ]);
  });

  test("of two verdicts on one requirement the worse counts, and unknown does not replace a fresh one", async () => {
    const { project, row } = await pond({}, verdict(PUMP, "met", STOPS), verdict(PUMP, "broken", STOPS));
    await project.record([verdict(PUMP, "unknown")]);
    expect((await row()).verdict).toBe("broken");
  });

  test("a quote of a secret is masked in the record", async () => {
    const secret = noise(2, 14);
    const code = `export function glow() {\n  const password =\n    "${secret}";\n}\n`;
    const { read } = await pond(
      { "src/lamp.js": code },
      verdict(LAMP, "met", { file: "src/lamp.js", line: 2, quote: `password =\n"${secret}"` }),
    );
    expect(read(RECORD)).toContain("REDACTED");
    expect(read(RECORD)).not.toContain(secret);
  });

  test("a requirement about the README is shown it, and may cite it", async () => {
    const files = {
      [SPEC]: specOf("The README MUST explain winter storage."),
      "README.md": "# Pond\n\nIn winter, store the pump dry.\n",
    };
    const { cwd, row } = await pond(
      files,
      verdict(PUMP, "met", { file: "README.md", line: 3, quote: "store the pump dry" }),
    );
    expect((await row()).verdict).toBe("met");
    write(cwd, { "README.md": "# Pond\n\nIn winter, nothing.\n" });
    expect(await cliText("audit --print", { cwd })).toContain("In winter, nothing.");
  });

  test("--print and --reply take an audit to its end", async () => {
    const { cwd } = await pond();
    const printed = await cliText("audit --print", { cwd });
    expect(printed).toMatch(/"specs\/001-pond\/spec\.md#FR-001".*1 prompt remains, for 2 requirements/s);
    const reply = `Here:\n\`\`\`json\n${JSON.stringify({ verdicts: [verdict(PUMP, "met", STOPS), verdict(LAMP, "met", GLOWS)] })}\n\`\`\``;
    expect(await cliText("audit --reply -", { cwd, input: reply })).toContain("recorded");
    expect([await cliText("audit --print", { cwd }), await check(cwd)]).toEqual([
      "No requirement is waiting for a verdict.\n",
      0,
    ]);
  });

  test("MCP offers the same, and no way to accept", async () => {
    const { cwd, row } = await pond();
    const { call } = await connect(cwd);
    expect(await call("next_audit", {})).toContain("MAX_DEPTH");
    expect(await call("record_verdicts", { verdicts: [verdict(PUMP, "broken", STOPS), { id: LAMP }] })).toMatch(
      /recorded .*broken.*refused/s,
    );
    expect((await row()).verdict).toBe("broken");
    expect(await call("status", {})).toMatch(/^(?!.*--accept).*1 broken/s);
  });

  test("an unknown is asked about again only when its likely code has changed", async () => {
    const { project, edit } = await pond({}, verdict(LAMP, "unknown"));
    const due = async () => (await project.audit(LAMP, { dryRun: true })).plan.requirements;
    expect(await due()).toBe(0);
    edit("src/lamp.js", "20", "19");
    expect(await due()).toBe(1);
  });
});

describe("accepting", () => {
  test("a baseline passes the check until a requirement is reworded", async () => {
    const { cwd, edit, row } = await pond({}, verdict(PUMP, "broken", STOPS));
    expect([await check(cwd), await cliError("audit --accept", { cwd })]).toEqual([
      3,
      expect.stringContaining("needs a reason"),
    ]);
    expect(await cliText("audit --accept --reason later", { cwd })).toContain("1 broken, 0 unknown, 1 never audited");
    expect([await check(cwd), (await row()).accepted]).toEqual([0, "later"]);
    edit(SPEC, "at night", "at dusk");
    expect(await check(cwd)).toBe(3);
  });

  test("it outlasts another broken verdict, and ends with a met one", async () => {
    const { project, row } = await pond({}, verdict(PUMP, "broken", STOPS));
    await project.accept(PUMP, { reason: "later" });
    const reasonAfter = async (word) => (await project.record([verdict(PUMP, word, STOPS)])) && (await row()).accepted;
    expect([await reasonAfter("broken"), await reasonAfter("met"), await reasonAfter("broken")]).toEqual([
      "later",
      undefined,
      undefined,
    ]);
  });

  test("a stale verdict is confirmed on today's code, and watches that", async () => {
    const { project, edit, row } = await pond({}, verdict(PUMP, "met", STOPS));
    edit("src/pump.js", "> MAX_DEPTH", ">= MAX_DEPTH + 1");
    await project.accept(PUMP, { reason: "the same" });
    expect(await row()).toMatchObject({ verdict: "met", by: "person", evidence: [{ line: 6 }] });
    expect(await row()).not.toHaveProperty("failing");
    edit("src/limits.js", "90", "9");
    expect((await row()).stale).toBe(true);
  });
});

describe("no verdict is lost", () => {
  test("by several writers at once", async () => {
    const rows = Array.from({ length: 6 }, (_, at) => `Form ${at} MUST be signed.`);
    const { cwd } = await pond({ [SPEC]: specOf(...rows) });
    const reply = (at) => JSON.stringify([verdict(`FR-00${at + 1}`, "not_code")]);
    await Promise.all(rows.map((_, at) => cliText("audit --reply -", { cwd, input: reply(at) })));
    expect(await check(cwd)).toBe(0);
  });

  test("by a merge, in which the worse of two fresh verdicts wins", async () => {
    const { cwd, project, row, read } = await pond();
    git(cwd, "checkout", "-qb", "theirs");
    await project.record([verdict(PUMP, "broken", STOPS)]);
    git(commit(cwd, {}), "checkout", "-q", "-");
    await project.record([verdict(PUMP, "met", STOPS), verdict(LAMP, "met", GLOWS)]);
    expect(() => git(commit(cwd, {}), "merge", "theirs")).toThrow();
    write(cwd, { [RECORD]: read(RECORD).replaceAll("\n", "\r\n") });
    expect(await cliError("audit --check", { cwd })).toContain('Run "iori-prompt audit"');
    expect(await cliText("audit", { cwd })).toContain("Resolved");
    expect([(await row()).verdict, (await row(LAMP)).verdict]).toEqual(["broken", "met"]);
  });

  test("in silence, when a broken requirement disappears", async () => {
    const { cwd, edit } = await pond({}, verdict(PUMP, "broken", STOPS));
    edit(SPEC, /- \*\*FR-001.*\n/, "");
    expect((await cli("audit --check", { cwd })).stderr).toContain("FR-001 of specs/001-pond/spec.md was broken");
  });

  test("by a sparse checkout, under which the check fails", async () => {
    const { cwd, project, read } = await pond({ [LATER]: specOf("The gate MUST lock.") }, verdict(PUMP, "met", STOPS));
    git(commit(cwd, {}), "sparse-checkout", "set", "src", "specs/002-deep");
    await project.record([verdict("002-deep#FR-001", "not_code")]);
    expect(read(RECORD)).toContain(SPEC);
    expect(await cliError("audit --check", { cwd })).toContain("is not checked out");
  });
});

test("a planned requirement is skipped and counted, unless the target names its feature", async () => {
  const files = { [LATER]: specOf("The gate MUST lock."), "specs/002-deep/tasks.md": "- [ ] T001 Lock the gate\n" };
  const { cwd } = await pond(files, verdict(PUMP, "met", STOPS), verdict(LAMP, "met", GLOWS));
  expect(await cliText("audit --check", { cwd })).toContain("2 met. Skipped 1 planned.");
  expect(await cliText("audit --dry-run", { cwd })).toContain("about 0 requirements");
  expect(await check(cwd, "002-deep")).toBe(3);
});

test("a trace puts verified requirements first, and those that are verified elsewhere last", async () => {
  const rows = ["The pump MUST stop when the pond is full.", "The pump MUST stop at a depth.", "Water MUST NOT spill."];
  const { project } = await pond(
    { [SPEC]: specOf(...rows) },
    verdict(PUMP, "met", GLOWS),
    verdict("FR-003", "broken", STOPS),
  );
  expect((await project.trace("src/pump.js:6")).governing.map(({ id, sure }) => `${id} ${sure}`)).toEqual([
    "FR-003 true",
    "FR-002 undefined",
    "FR-001 undefined",
  ]);
});
