import { expect, test } from "vitest";
import { cliError, cliJson, cliText, commit } from "../helpers/index.js";
import { GLOWS, LAMP, LATER, PUMP, pond, STOPS, specOf, TESTED, verdict } from "../helpers/pond.js";

const HOSTILE = "The gate MUST <img src=x onerror=alert(1)> lock | `now` @team.";
const audited = () =>
  pond(
    { [LATER]: specOf(HOSTILE), "specs/001-pond/tasks.md": "- [x] T001 Dig\n- [ ] T002 Fill\n" },
    verdict(PUMP, "met", STOPS, TESTED),
    verdict(LAMP, "met", GLOWS),
    verdict("002-deep#FR-001", "broken", GLOWS),
  );

test("with no record it says that nothing is known, and what a first audit would cost", async () => {
  const { cwd } = await pond();
  expect(await cliText("status", { cwd })).toMatch(
    /nothing is known of the code.*2 never audited.*first audit \(1 call, .*tokens/s,
  );
});

test("the worst feature comes first, and each next step has its command", async () => {
  const { features, next } = await (await audited()).project.status();
  expect(features).toMatchObject([
    { feature: "specs/002-deep", requirements: { broken: 1 } },
    { feature: "specs/001-pond", tasks: { done: 1, total: 2 }, requirements: { met: 2, met_with_test: 1 } },
  ]);
  expect(next[0].command).toBe(`iori-prompt prompt '${LATER}#FR-001' --preset default.fix`);
});

test("--base says what a change does to the numbers, and a spec's text stays text", async () => {
  const { cwd, edit } = await audited();
  commit(cwd, {});
  edit("src/limits.js", "90", "190");
  const markdown = await cliText("status --base HEAD --format markdown", { cwd });
  expect(markdown).toContain("| `001-pond` | 1/2 | - | 1 (+1) | 1 (-1) | - (-1) |");
  expect(markdown).toContain("`The gate MUST <img src=x onerror=alert(1)> lock | now @team.`");
  const page = await cliText("status --format html", { cwd });
  expect(page).toMatch(/Needs attention.*✗ broken.*&lt;img.*default\.fix.*↻ stale.*Changed since: MAX_DEPTH/s);
  expect(page).not.toContain("<img");
});

test.each(["default.fix", "default.amend", "default.review"])("%s holds the verdict and its code", async (preset) => {
  const { cwd } = await audited();
  const prompt = await cliText(["prompt", "002-deep#FR-001", "--preset", preset], { cwd });
  expect(prompt).toMatch(/to be broken.*It does so.*export function glowAtNight/s);
});

test("a test that cites an ID of several features counts for the one whose words it has", async () => {
  const cites = "// FR-001: the pump stops in water that is deeper than 90 cm\nit('a');\n// FR-002: fine\nit('b');\n";
  const { project } = await pond(
    { [LATER]: specOf("The gate MUST lock.", "The bell MUST ring."), "test/all.test.js": cites },
    verdict(LAMP, "met", GLOWS),
  );
  expect((await project.status()).requirements.map(({ tests }) => tests.length)).toEqual([1, 1, 0, 0]);
});

test.each([
  [{}, "npm install --global iori-prompt@"],
  [{ "package.json": '{ "devDependencies": { "iori-prompt": "*" } }', "package-lock.json": "{}" }, "npm ci"],
])("init ci writes a workflow once", async (files, install) => {
  const { cwd, read } = await pond(files);
  const [file] = (await cliJson("init ci", { cwd })).written;
  expect(read(file)).toMatch(new RegExp(`${install}.*status --base.*audit --check`, "s"));
  expect(await cliError("init ci", { cwd })).toContain("never overwrites");
});
