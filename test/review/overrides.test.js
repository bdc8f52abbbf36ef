import { toText } from "iori-prompt";
import { describe, expect, test } from "vitest";
import { cli, cliJson, cliText, write } from "../helpers/index.js";
import { LAMP, LATER, POND, PUMP, pond, SPEC, STOPS, specOf, verdict } from "../helpers/pond.js";

const DEEPER = "The pump MUST stop when the water is deeper than 120 cm.";
const THIRD = "specs/003-flood/spec.md";
const at = (file, line = 5) => ({ file, line });
const proposal = (extent = "whole", later = at(LATER), earlier = at(SPEC)) => ({
  later,
  earlier,
  extent,
  why: "It is deeper.",
});
const proposing = (...overrides) => ({ save: true, ask: async () => JSON.stringify({ overrides }) });
const statesOf = async (project) =>
  (await project.status()).requirements.filter(({ id }) => id === "FR-001").map(({ state }) => state ?? "live");

describe("what the specs say", () => {
  test.each([
    ["the later one supersedes it", "", "Supersedes 001-pond FR-001.", "whole"],
    ["the earlier one is replaced", "Replaced by FR-001 of feature 002.", "", "whole"],
    ["the later one amends it", "", "**Amends**: `001-pond` FR-001", "part"],
    ["it is partial", "", "Supersedes (partial): 001-pond#FR-001", "part"],
    ["a sentence only has such a word", "", "It replaces the old valve (001-pond FR-001).", undefined],
  ])("%s", async (_, earlier, later, extent) => {
    const { row } = await pond(
      { [SPEC]: POND[SPEC].replace("90 cm.", `90 cm. ${earlier}`), [LATER]: specOf(`${DEEPER} ${later}`) },
      verdict(LAMP, "not_code"),
    );
    const { overridden_by, state } = await row();
    expect([overridden_by, state]).toEqual([
      extent && [{ id: "FR-001", ...at(LATER), extent, by: "spec" }],
      extent === "whole" ? "retired" : undefined,
    ]);
  });

  test("in a chain of three only the last holds, and a prompt brings it", async () => {
    const { cwd, project } = await pond({
      [LATER]: specOf(`${DEEPER} Supersedes 001-pond FR-001.`),
      [THIRD]: specOf("A float switch MUST end the inflow. Supersedes 002-deep FR-001."),
    });
    expect(await statesOf(project)).toEqual(["retired", "retired", "live"]);
    expect(await cliText("trace 002-deep#FR-001", { cwd })).toMatch(
      /Overridden by FR-001 at specs\/003.*Overrides FR-001 at specs\/001/s,
    );
    const prompt = await cliText(["prompt", "--query", "does the pump stop at 90 cm?"], { cwd });
    expect(prompt).toContain(`[the requirement at line 5 is replaced by ${LATER}:5]`);
    expect(prompt).toContain("float switch");
    expect(await cliText(["prompt", PUMP, "--preset", "default.amend"], { cwd })).toMatch(
      /120 cm.*<focus>.*\[replaced by FR-001 at specs\/002/s,
    );
    expect((await project.trace("src/pump.js:6")).governing.map(({ file }) => file)).not.toContain(SPEC);
  });

  test("a cycle retires nothing", async () => {
    const { project, warnings } = await pond({
      [SPEC]: specOf("The pump MUST stop. Supersedes 002-deep FR-001."),
      [LATER]: specOf(`${DEEPER} Supersedes 001-pond FR-001.`),
    });
    expect([await statesOf(project), warnings.join()]).toEqual([["live", "live"], expect.stringContaining("cycle")]);
  });
});

describe("conflicts", () => {
  const two = () => pond({ [LATER]: specOf(DEEPER) });

  test("a proposal retires nothing until a person accepts it, and lapses when a requirement is reworded", async () => {
    const { cwd, project, edit } = await two();
    expect(await cliText("conflicts 002-deep --print", { cwd })).toMatch(/90 cm.*120 cm|120 cm.*90 cm/s);
    const { ok, overrides } = await project.conflicts("002-deep", proposing(proposal()));
    expect([ok, overrides[0].by, await statesOf(project)]).toEqual([false, "proposed", ["live", "live"]]);
    expect(await cli("conflicts", { cwd })).toMatchObject({ code: 3, stdout: expect.stringMatching(/90 cm.*120 cm/s) });
    await cliText("conflicts 002-deep --accept --reason deeper", { cwd });
    expect(await statesOf(project)).toEqual(["retired", "live"]);
    edit(LATER, "120", "130");
    expect(await statesOf(project)).toEqual(["live", "live"]);
  });

  test("a rejected proposal does not come back", async () => {
    const { cwd, project } = await two();
    await project.conflicts("002-deep", proposing(proposal()));
    await cliText("conflicts 002-deep --reject", { cwd });
    expect(await project.conflicts("002-deep", proposing(proposal()))).toEqual({ ok: true, overrides: [] });
  });

  test("a false place and a reversed order are refused", async () => {
    const { project } = await two();
    const result = await project.conflicts(
      "002-deep",
      proposing(proposal("whole", at(LATER, 1)), proposal("whole", at(SPEC), at(LATER))),
    );
    expect(result).toMatchObject({
      overrides: [],
      refused: [expect.stringContaining("no requirement"), expect.stringContaining("not of a later")],
    });
  });

  test("the review of a new requirement holds the closest earlier one", async () => {
    const { cwd } = await pond();
    write(cwd, { [LATER]: specOf(DEEPER) });
    const { items } = await cliJson("context --base HEAD", { cwd });
    expect(items.find(({ file }) => file === SPEC).sections.find(({ body }) => body.includes("90 cm")).score).toBe(1);
  });
});

describe("in an audit", () => {
  async function audited(word, later, files) {
    const own = await pond({ [LATER]: specOf(DEEPER), ...files });
    const prompts = [];
    const ask = async (bundle) => {
      const isSecond = prompts.push(toText(bundle)) > 1;
      return JSON.stringify({
        verdicts: [
          isSecond ? { ...verdict("FR-001", word, STOPS), overridden_by: [later] } : verdict("FR-001", "broken", STOPS),
        ],
      });
    };
    return { ...own, prompts, result: await own.project.audit(PUMP, { ask, save: true }) };
  }

  test("a second look finds the later requirement, and the report lists the override until that one is retired", async () => {
    const { cwd, prompts, result, edit, row } = await audited("superseded", at(LATER));
    expect(prompts.map((prompt) => prompt.includes("120 cm"))).toEqual([false, true]);
    expect(result).toMatchObject({ ok: true, requirements: [{ verdict: "superseded", state: "retired" }] });
    expect(await cliText(["audit", PUMP, "--check"], { cwd })).toMatch(/^superseded .*--reject/s);
    edit(LATER, "# Spec", "---\nstatus: withdrawn\n---\n# Spec");
    expect(await row()).toMatchObject({ stale: true, failing: true });
  });

  test("an unknown that turns out broken is also compared with later requirements", async () => {
    const { project } = await pond({ [LATER]: specOf(DEEPER) });
    const replies = [
      { ...verdict("FR-001", "unknown"), search: ["depth"] },
      verdict("FR-001", "broken", STOPS),
      verdict("FR-001", "broken", STOPS),
    ];
    const { ok } = await project.audit(PUMP, { ask: async () => JSON.stringify({ verdicts: [replies.shift()] }) });
    expect([ok, replies]).toEqual([false, []]);
  });

  test("after a partial override it stays live, and is judged with the later one", async () => {
    const { cwd, edit, row } = await audited("met", at(LATER));
    expect(await row()).toMatchObject({ verdict: "met", overridden_by: [{ extent: "part", by: "audit" }] });
    edit("src/limits.js", "90", "91");
    expect(await cliText(["audit", PUMP, "--print"], { cwd })).toContain("120 cm");
  });

  test.each([
    ["no requirement", at(LATER, 1)],
    ["one of its own feature", at(SPEC, 6)],
    ["one that is only planned", at(THIRD)],
  ])("superseded by %s is broken", async (_, later) => {
    const { result } = await audited("superseded", later, { [THIRD]: specOf(`(deferred) ${DEEPER}`) });
    expect(result).toMatchObject({ ok: false, requirements: [{ verdict: "broken" }] });
  });
});
