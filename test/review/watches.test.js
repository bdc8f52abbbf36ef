import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { toText } from "iori-prompt";
import { describe, expect, test } from "vitest";
import { cli, cliText, commit, folder, write } from "../helpers/index.js";
import { GLOWS, LAMP, POND, PUMP, pond, RECORD, SPEC, STOPS, TESTED, verdict } from "../helpers/pond.js";

const met = (files) => pond(files, verdict(PUMP, "met", STOPS, TESTED));

test.each([
  ["another line of its function", "src/pump.js", "  if", "  if (pond.manual) return;\n  if", "stopPump"],
  ["a constant that it uses", "src/limits.js", "90", "190", "MAX_DEPTH"],
  ["what follows that constant", "src/limits.js", "90", "90 * 2", "MAX_DEPTH"],
  ["a helper that it calls", "src/sensor.js", "10", "100", "readDepth"],
  ["a call of it", "src/loop.js", "  stopPump(pond)", "  if (pond.isDay) stopPump(pond)", "stopPump"],
  ["the cited line, put in a comment", "src/pump.js", / {2}if.*/, "/*\n$&\n*/", "stopPump"],
])("a verdict is stale after a change to %s", async (_, file, from, to, name) => {
  const { edit, row } = await met();
  edit(file, from, to);
  expect(await row()).toMatchObject({ stale: true, failing: true, stale_because: [{ file, name }] });
});

test.each([
  ["a comment", "src/pump.js", "overflow", "spill"],
  [
    "the layout, quotes and semicolons",
    "src/pump.js",
    /if \((.*)\) pond.*/,
    "if (\n    ($1)\n  )\n    pond.pump.stop(\n      'full',\n    )",
  ],
  ["another function of its file", "src/pump.js", "pump.name", "pump.label"],
  ["another constant", "src/limits.js", "20", "21"],
  ["its test", "test/pump.test.js", "undefined", "null"],
  ["a tick and a status beside the requirement", SPEC, /\*\*FR-001\*\*: (.*)/, "[x] **FR-001**: $1 ✅ (done)"],
])("a verdict stays fresh after a change to %s, and the record is not rewritten", async (_, file, from, to) => {
  const { edit, row, read, project } = await met();
  const before = read(RECORD);
  edit(file, from, to);
  expect(await row()).not.toHaveProperty("stale");
  await project.audit(PUMP, { save: true, ask: () => expect.unreachable() });
  expect(read(RECORD)).toBe(before);
});

describe("code that moves", () => {
  const FUNCTION = /export function stopPump[^}]*\}\n/.exec(POND["src/pump.js"])[0];

  test("is followed into another file", async () => {
    const { cwd, edit, row } = await met();
    write(edit("src/pump.js", FUNCTION, ""), { "src/guard.js": `\n\n${FUNCTION}` });
    expect(await row()).toMatchObject({ verdict: "met", evidence: [{ file: "src/guard.js", line: 5 }, TESTED] });
    expect((await cli(["audit", PUMP, "--check"], { cwd })).code).toBe(0);
  });

  test.each([
    ["a test has the same lines", {}, { "test/copy.test.js": FUNCTION }],
    ["another file had the same lines all along", { "src/old.js": FUNCTION }, {}],
  ])("is gone if %s", async (_, before, after) => {
    const { edit, row } = await met(before);
    write(edit("src/pump.js", FUNCTION, ""), after);
    expect((await row()).stale).toBe(true);
  });

  test("is changed if its file still defines it, whatever copy is left", async () => {
    const { edit, row } = await met();
    write(edit("src/pump.js", "> MAX", "< MAX"), { "src/backup.js": FUNCTION });
    expect((await row()).stale).toBe(true);
  });

  test("is changed if one of two copies in its file is", async () => {
    const twice = ["Near", "Far"]
      .map((name) => `class ${name} {\n  glow(hour) {\n    return hour >= 20;\n  }\n}\n`)
      .join("");
    const { edit, row } = await pond({ "src/lamp.js": twice }, verdict(LAMP, "met", { ...GLOWS, line: 3 }));
    edit("src/lamp.js", "20", "5");
    expect((await row(LAMP)).stale).toBe(true);
  });
});

test.each([
  ["a dedent", "        lamp.on()", "    lamp.on()", true],
  ["a statement at its end", "lamp.on()\n", "lamp.on()\n    lamp.off()\n", true],
  ["the order of operations", "(hour + 1) * 2", "hour + 1 * 2", true],
  ["parentheses around a statement", "        lamp.on()", "        (lamp.on())", false],
  ["the width of indents", / {4}/g, "  ", false],
  ["a docstring and a function after it", /:\n([\s\S]*)/, ':\n    """Glows."""\n$1\n\ndef other():\n    pass\n', false],
])("in Python, %s", async (_, from, to, isStale) => {
  const code = "def glow(lamp, hour):\n    if (hour + 1) * 2 >= 42:\n        lamp.log()\n        lamp.on()\n";
  const { edit, row } = await pond(
    { "lamp.py": code },
    verdict(LAMP, "met", { file: "lamp.py", line: 3, quote: "lamp.log()" }),
  );
  edit("lamp.py", from, to);
  expect((await row(LAMP)).stale ?? false).toBe(isStale);
});

test.each([
  ["node:os", undefined],
  ["./sensor.js", true],
])("a member of what is imported from %s", async (module, stale) => {
  const code = `import * as device from "${module}";\nexport function glow(pond) {\n  return device.readDepth(pond) > 1;\n}\n`;
  const { edit, row } = await pond(
    { "src/lamp.js": code },
    verdict(LAMP, "met", { file: "src/lamp.js", line: 3, quote: "> 1" }),
  );
  edit("src/sensor.js", "10", "100");
  expect((await row(LAMP)).stale).toBe(stale);
});

test("a parameter is not taken for another file's constant", async () => {
  const code = 'import "./setup.js";\nexport function glow(LAMP_HOUR) {\n  return LAMP_HOUR > 1;\n}\n';
  const { edit, row } = await pond(
    { "src/lamp.js": code },
    verdict(LAMP, "met", { file: "src/lamp.js", line: 3, quote: "> 1" }),
  );
  edit("src/limits.js", "20", "21");
  expect(await row(LAMP)).not.toHaveProperty("stale");
});

test("audit --base asks again about what the change touches, and shows the diff", async () => {
  const { cwd, edit, project } = await met();
  commit(cwd, {});
  edit("src/sensor.js", "10", "100");
  const prompts = [];
  const ask = async (bundle) =>
    JSON.stringify({ verdicts: prompts.push(toText(bundle)) && [verdict("FR-001", "broken", STOPS)] });
  expect((await project.audit(undefined, { base: "HEAD", ask })).requirements[0]).toMatchObject({
    id: "FR-001",
    verdict: "broken",
  });
  expect(prompts[0]).toContain("+  return pond.millimetres / 100;");
});

describe("a record of version 1", () => {
  const released = () => {
    const cwd = folder();
    cpSync(join(import.meta.dirname, "../released/audit-1"), cwd, { recursive: true });
    return cwd;
  };

  test("gets its watches with no call, and keeps its verdicts", async () => {
    const cwd = released();
    expect(await cliText("audit", { cwd })).toContain("Upgraded");
    const { format_version, verdicts } = JSON.parse(readFileSync(join(cwd, RECORD), "utf8"));
    expect([format_version, ...verdicts.map((each) => `${each.verdict} ${each.watches[0].name}`)]).toEqual([
      2,
      "met flashSeconds",
      "broken colour",
    ]);
  });

  test("notices a change to the second line of a quote, and the loss of one of two copies", async () => {
    const hash = createHash("sha256").update('flashSeconds:10,\ncolour:"red",').digest("hex").slice(0, 16);
    const staleAfter = async (evidence, from, to) => {
      const cwd = released();
      const record = JSON.parse(readFileSync(join(cwd, RECORD), "utf8"));
      Object.assign(record.verdicts[0].evidence[0], evidence);
      write(cwd, { [RECORD]: record, "lamp.js": readFileSync(join(cwd, "lamp.js"), "utf8").replace(from, to) });
      return JSON.parse((await cli("audit FR-001 --check --format json", { cwd })).stdout).requirements[0].stale;
    };
    expect(await staleAfter({ lines: 2, hash }, "red", "red")).toBe(undefined);
    expect(await staleAfter({ lines: 2, hash }, "red", "blue")).toBe(true);
    expect(await staleAfter({ copies: 2 }, "red", "red")).toBe(true);
  });

  test("is checked by its cited lines until then", async () => {
    const cwd = released();
    write(cwd, { "lamp.js": readFileSync(join(cwd, "lamp.js"), "utf8").replace("10", "11") });
    expect((await cli("audit --check", { cwd })).stdout).toContain("1 broken, 1 stale");
  });
});
