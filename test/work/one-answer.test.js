// Questions that a prompt, a trace and a review all ask, and must answer alike.
import { join } from "node:path";
import { loadProject } from "iori-prompt/project";
import { expect, test } from "vitest";
import { commit, git, project, rejection, repository, write } from "../helpers/index.js";

const SPEC =
  "# Ferry\n\n- **FR-001**: The ramp MUST lock before departure.\n- **FR-002**: The horn MUST sound in fog.\n";
const TASKS = "- [ ] T001 Lock the ramp before departure (FR-001)\n- [ ] T002 Sound the horn (FR-002)\n";
const RAMP = `export function lockRamp(ferry) {\n${Array.from({ length: 20 }, (_, at) => `  ferry.step(${at});\n`).join("")}}\n`;
const FERRY = { "specs/001-ferry/spec.md": SPEC, "specs/001-ferry/tasks.md": TASKS, "src/ramp.js": RAMP };
const EDIT = { "src/ramp.js": RAMP.replace("step(0)", "lockBeforeDeparture()") };
const TICK = { "specs/001-ferry/tasks.md": TASKS.replace("[ ] T002", "[x] T002") };
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const blocker = (file, line) =>
  JSON.stringify({
    findings: [{ severity: "blocker", summary: "s", fix: "f", code: { file, line }, spec: null }],
    stale_specs: [],
  });

test("criteria whose numbers skip are cited as they are written", async () => {
  const { context, trace } = await project({
    "specs/horn/requirements.md": "### Requirement 1\n\n1. It SHALL toot\n3. It SHALL blare\n4. It SHALL rest\n",
    "specs/horn/tasks.md": "- [ ] 1. Wire it\n  - _Requirements: 1.3_\n",
  });
  const { items } = await context([], { next: true });
  const cited = items.flatMap(({ sections }) => sections).filter(({ cited_by }) => cited_by);
  expect(cited.map(({ body }) => body)).toEqual(["3. It SHALL blare"]);
  const { requirements } = await trace();
  expect(requirements.map(({ id, links }) => [id, links.length])).toEqual([
    ["1.1", 0],
    ["1.3", 1],
    ["1.4", 0],
  ]);
});

test("a change above the project is not taken for its namesake inside", async () => {
  const top = repository({ ...FERRY, ...under("pkg", FERRY) });
  write(top, { ...TICK, ...under("pkg", EDIT) });
  const { context } = await loadProject({ cwd: join(top, "pkg") });
  for (const change of [{ base: "HEAD" }, { diff: git(top, "diff") }]) {
    const { work, items } = await context([], change);
    expect(work.tasks.filter(({ by }) => by === "ticked")).toEqual([]);
    expect(items.at(-1).sections[0].body.match(/^\+\+\+ .*/gm)).toEqual([
      "+++ b/src/ramp.js",
      "+++ b/../specs/001-ferry/tasks.md",
    ]);
  }
});

test.each(["src/ramp.js", "pkg/src/ramp.js", "TOP/pkg/src/ramp.js"])(
  "in a review, %s is the one file",
  async (name) => {
    const top = write(repository(under("pkg", FERRY)), under("pkg", EDIT));
    const { review } = await loadProject({ cwd: join(top, "pkg") });
    const { ok, findings } = await review({
      base: "HEAD",
      withCode: true,
      ask: async () => blocker(name.replace("TOP", top), 15),
    });
    expect({ ok, code: findings[0].code, faults: findings[0].faults }).toEqual({
      ok: false,
      code: { file: "src/ramp.js", line: 15 },
    });
  },
);

test("a branch names its feature alike for the next task and for a diff", async () => {
  const cwd = repository({ ...FERRY, ...under("specs/002-ferry-two", { "spec.md": SPEC, "tasks.md": TASKS }) });
  for (let count = 0; count < 8; count++) commit(cwd, { count: `${count}` });
  const { context } = await loadProject({ cwd: write(cwd, EDIT) });
  expect((await context([], { base: "HEAD" })).work.tasks).toEqual([]);
  git(cwd, "checkout", "--quiet", "-b", "002-safer-ramp");
  expect((await context([], { base: "HEAD" })).work.tasks[0]).toEqual({
    seed: "specs/002-ferry-two/tasks.md#T001",
    by: "guessed",
  });
  expect((await context([], { next: true })).items[0].file).toBe("specs/002-ferry-two/tasks.md");
});

test("the trace of a diff has the task that it ticks, and that task's requirement", async () => {
  const { trace } = await loadProject({ cwd: write(repository(FERRY), { ...TICK, "src/air.js": "blow();\n" }) });
  const { tasks, requirements } = await trace(undefined, { base: "HEAD" });
  expect([tasks.map(({ line, ticked }) => [line, ticked]), requirements.map(({ id }) => id)]).toEqual([
    [[2, true]],
    ["FR-002"],
  ]);
});

test("the instructions of a review do not grow with the tasks that are ticked", async () => {
  const list = (box) =>
    Array.from({ length: 1000 }, (_, at) => `- [${box}] T${1000 + at} Paint plank ${at}\n`).join("");
  const { review } = await loadProject({
    cwd: write(repository({ "tasks.md": list(" ") }), { "tasks.md": list("x") }),
  });
  const sizes = [];
  const ask = async ({ user }) => sizes.push(user.match(/tasks\.md#/g).length) && '{"findings":[],"stale_specs":[]}';
  const { ok, tasks, parts } = await review({ base: "HEAD", ask });
  expect([ok, tasks.length, sizes]).toEqual([true, 1000, Array(parts).fill(40)]);
});

test("a review from a program asks again after a wrong reply, and checks its own options", async () => {
  const { review } = await loadProject({ cwd: write(repository(FERRY), EDIT) });
  const replies = ["no idea", blocker("src/ramp.js", 2).replace("blocker", "major")];
  const result = await review({ base: "HEAD", failOn: "major", ask: async () => replies.shift() });
  expect(result).toMatchObject({ ok: false, parts: 1, findings: [{ severity: "major" }] });
  expect((await rejection(review({ base: "HEAD" }))).message).toContain("ask");
  expect((await rejection(review({ ask: async () => "" }))).message).toContain("a base or a diff");
});

test("code that cites a list of criteria belongs to the feature that has them all", async () => {
  const feature = (name, criteria) =>
    under(`specs/${name}`, {
      "requirements.md": `### Requirement 1\n\n${criteria}`,
      "tasks.md": "- [x] 1. Change src/deck.js\n",
    });
  const { trace } = await project({
    ...feature("short", "1. It SHALL float\n"),
    ...feature("long", "1. It SHALL steer\n2. It SHALL stop\n"),
    "src/deck.js": "// Requirements: 1.1, 1.2\n",
  });
  const cites = (await trace()).requirements.map(
    ({ file, id, links }) =>
      `${file} ${id} ${links.filter(({ by, ambiguous }) => by === "cites" && !ambiguous).length}`,
  );
  expect(cites).toEqual([
    "specs/long/requirements.md 1.1 1",
    "specs/long/requirements.md 1.2 1",
    "specs/short/requirements.md 1.1 0",
  ]);
});

const bestCode = async (task, files) => {
  const { items } = await (await project({ "tasks.md": `- [ ] T001 ${task}\n`, ...files })).context([], {
    next: true,
    withCode: true,
  });
  return items.find(({ via }) => via === "code")?.file;
};

test("the file that has the work's words beats one that only has a word in its name", async () => {
  const files = {
    "src/a/fog-lamp-wiring-plan.js": "export const wires = 3;\n",
    "src/b/unit.js":
      "// Sounds the horn when fog lowers the visibility.\nexport const sound = (horn, fog) => fog.visibility < 5 && horn.sound();\n",
  };
  expect(await bestCode("Sound the horn when fog lowers the visibility", files)).toBe("src/b/unit.js");
});
