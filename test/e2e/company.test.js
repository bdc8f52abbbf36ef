// A platform team's whole set-up, packed and installed with pnpm.
import { join } from "node:path";
import { beforeAll, expect, inject, test } from "vitest";
import { FORMAT_FILES } from "../helpers/formats.js";
import { CONFIG, cliJson, cliText, folder, REPO, succeed, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";
import { startPreview } from "../helpers/preview.js";

const workspace = folder({ "package.json": { private: true }, "pnpm-workspace.yaml": "packages: [apps/*]\n" });
const cwd = join(workspace, "apps/door");
const pack = async (from) =>
  join(workspace, (await succeed("npm", ["pack", "--silent", "--pack-destination", workspace], { cwd: from })).trim());

beforeAll(async () => {
  const shared = folder({
    "package.json": {
      name: "@acme/config",
      version: "2.1.0",
      dependencies: { "iori-plugin-formats": `file:${await pack(join(REPO, "plugins/formats"))}` },
    },
    "presets/acme.task/preset.yaml": { extends: "default.codegen", user_template: "{{ parent }} Do it the Acme way." },
    [CONFIG]: {
      prompt: {
        plugins: ["iori-plugin-formats", "./presets"],
        select: [{ when: { work: "task" }, preset: "acme.task" }],
        context: { conventions: { ids: "SRS_[A-Z]+_\\d+" }, secret_patterns: { acme: "ACME-\\d{4}-\\d{4}" } },
      },
    },
  });
  write(cwd, {
    ...FORMAT_FILES,
    [CONFIG]: 'prompt: { extends: ["@acme/config"] }\n',
    "package.json": { name: "door", devDependencies: { "@acme/config": `file:${await pack(shared)}` } },
  });
  const flags = ["--prefer-offline", "--no-frozen-lockfile", "--store-dir", join(inject("scratch"), "pnpm-store")];
  await succeed(join(REPO, "node_modules/.bin/pnpm"), ["install", ...flags], { cwd: workspace });
}, 240_000);

function expectWholeSetUp(text) {
  expect(text).toContain("[[SRS_LOGIN_012]]\n=== Too many tries\n\nFive wrong");
  expect(text).toContain("  @SRS_LOGIN_012 @slow\n  Scenario");
  expect(text).toContain("The demo key is [REDACTED].");
  expect(text).toContain("Do it the Acme way.");
}

test("one line of config brings its readers, IDs, preset and keys to the CLI, to MCP and to the preview", async () => {
  expectWholeSetUp(await cliText("prompt --next --max-tokens 700", { cwd }));
  expect(await cliText("prompt --next", { cwd })).toContain("Given five wrong tries");
  expectWholeSetUp(await (await connect(cwd)).call("get_prompt", { next: true, max_tokens: 700 }));
  const { url } = await startPreview({}, ["--root", cwd]);
  const body = JSON.stringify({ seeds: ["tasks#T001"], budget: "700" });
  expectWholeSetUp((await (await fetch(`${url}api/answer`, { method: "POST", body })).json()).prompt.text);
});

test("an operation is a passage under its method and path, and other data is no spec", async () => {
  const { hits } = await cliJson("search tortoise", { cwd });
  expect(hits).toMatchObject([{ file: "api/pets.yaml", heading: "POST /pets", start_line: 7, end_line: 8 }]);
});

test("an ID of the company's is shown and traced", async () => {
  expect(await cliText("show SRS_LOGIN_011", { cwd })).toContain("specs/srs.adoc:5-11");
  const [{ file, links }] = (await cliJson("trace SRS_LOGIN_012", { cwd })).requirements;
  expect([file, ...links.map((link) => `${link.file}:${link.line}`)]).toEqual([
    "specs/srs.adoc",
    "features/login.feature:6",
    "specs/tasks.md:3",
  ]);
});

test("the lock has the shared config's version", async () => {
  expect((await cliJson("lock", { cwd })).config.extends).toEqual({ [`@acme/config/${CONFIG}`]: "2.1.0" });
});
