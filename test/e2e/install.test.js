import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, expect, inject, test } from "vitest";
import { GATES } from "../helpers/gates.js";
import { ADR_GATES, CONTEXT, EXAMPLE, exec, folder, REPO, succeed, tarball, write } from "../helpers/index.js";

const tool = (name, args, cwd = REPO) => succeed(join(REPO, "node_modules/.bin", name), args, { cwd });
const install = (cwd, ...what) =>
  succeed("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...what], { cwd });
const pack = async (cwd) =>
  join(
    inject("scratch"),
    (await succeed("npm", ["pack", "--silent", "--pack-destination", inject("scratch")], { cwd })).trim(),
  );
const installed = (home, args, options) =>
  succeed(join(home, "node_modules/.bin/iori-prompt"), args.split(" "), { cwd: home, ...options });

/** Bundles a program into one file, and runs that where no package is installed. */
function runBundled(entry) {
  const outfile = join(folder(), "program.mjs");
  buildSync({ logLevel: "error", entryPoints: [entry], bundle: true, format: "esm", platform: "browser", outfile });
  return succeed(process.execPath, [outfile]);
}

async function expectMainJob(home) {
  const program = `import { toText } from "iori-prompt";
    import { loadProject } from "iori-prompt/project";
    const project = await loadProject({ root: process.argv[2] });
    process.stdout.write(toText(await project.prompt(await project.context(["IF-200"]), { maxTokens: 700 })));`;
  const text = await installed(home, `prompt IF-200 --root ${EXAMPLE} --max-tokens 700`);
  expect(text).toContain("takes a pickup code");
  expect(await succeed(process.execPath, ["main.mjs", EXAMPLE], { cwd: write(home, { "main.mjs": program }) })).toBe(
    text,
  );
}

const home = folder({ "package.json": { type: "module" } });
beforeAll(async () => install(home, await tarball(), await pack(ADR_GATES)));

test("from the tarball, the binary and the import do the main job", () => expectMainJob(home));

test("the install is 25 MB or less, with the licence of each package that is inlined", async () => {
  expect(Number.parseInt(await succeed("du", ["-sm", "node_modules"], { cwd: home }), 10)).toBeLessThanOrEqual(25);
  expect(readdirSync(join(home, "node_modules/iori-prompt/dist/licenses"), { recursive: true })).toEqual(
    expect.arrayContaining(["gpt-tokenizer.txt", "nunjucks.txt", "@modelcontextprotocol/server.txt", "zod.txt"]),
  );
});

test("the README's links lead somewhere in the installed package, and its types have no numbered copies", () => {
  const own = join(home, "node_modules/iori-prompt");
  const prose = readFileSync(join(own, "README.md"), "utf8").replace(/```.*?```/gs, "");
  const links = prose.match(/(?<=\]\()(?!https:)[^)#]+/g);
  expect(links).toContain("docs/work.md");
  expect(links.filter((link) => !existsSync(join(own, link)))).toEqual([]);
  const types = readdirSync(join(own, "dist")).filter((file) => file.endsWith(".d.ts"));
  expect(
    types.flatMap((file) => readFileSync(join(own, "dist", file), "utf8").match(/\b(?:Globs|Names)\d/g) ?? []),
  ).toEqual([]);
});

test("a user's bundle of the main entry holds no tokenizer", () => {
  const contents = 'export * from "iori-prompt";';
  const { metafile } = buildSync({ stdin: { contents, resolveDir: home }, bundle: true, write: false, metafile: true });
  expect(Object.values(metafile.outputs)[0].bytes).toBeLessThan(1_000_000);
});

test("the main job works from a git URL too", { timeout: 300_000 }, async () => {
  const [repo, user] = [folder(), folder({ "package.json": {} })];
  const isSource = (path) => !/^\/(\.git|node_modules|dist|test|src\/generated)$/.test(path.slice(REPO.length));
  cpSync(REPO, repo, { recursive: true, filter: isSource });
  const commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm all";
  await succeed("sh", ["-c", commit], { cwd: repo });
  await install(user, `git+file://${repo}`);
  await expectMainJob(user);
});

test("publint and arethetypeswrong pass", async () => {
  expect(await tool("publint", ["--strict", await tarball()])).toContain("All good");
  await tool("attw", [await tarball(), "--profile", "esm-only"]);
});

test("a program's own preset type-checks, and runs after bundling", async () => {
  write(home, {
    "own.ts": `import { buildPromptBundle, createRegistry, definePreset, toText } from "iori-prompt";
      import type { Project } from "iori-prompt/project";
      const mine = definePreset<{ who: string }>({
        name: "mine",
        userTemplate: ({ who, seeds }) => who + " " + seeds.length,
        ordering: (entries) => entries.filter(({ section }) => section.rule_id === "errors"),
        renderer: () => ({ spec: ({ id }) => ({ before: id + ": " }), section: () => ({ before: "" }) }),
      });
      const registry: Project["registry"] = createRegistry([mine]);
      console.log(toText(buildPromptBundle(${JSON.stringify(CONTEXT)}, { preset: "mine", registry, inputs: { who: "me" } })));`,
  });
  await tool("tsc", ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "own.ts"], home);
  expect(await runBundled(join(home, "own.ts"))).toBe("IF-1: 404 if unknown.\n\nme 1\n");
});

test("the adr-gates pack is discovered, and passes its cases where it is installed", async () => {
  expect(await installed(home, "check")).toContain("10 presets checked");
  expect(await installed(home, "test")).toContain("0 failed");
});

test("a bundled program serves the gates from a Map, and then from its exported fallback", async () => {
  await installed(home, "presets --export presets.json");
  const exported = JSON.parse(readFileSync(join(home, "presets.json"), "utf8"));
  const entries = exported.flatMap((preset) => [
    [`iori:prompts:${preset.name}:active`, preset.version],
    [`iori:prompts:${preset.name}:${preset.version}`, JSON.stringify(preset)],
  ]);
  write(home, {
    "worker.js": `import { buildPromptBundle, createRegistry, loadPreset } from "iori-prompt";
      import exported from "./presets.json";
      const [store, fallback, results] = [new Map(${JSON.stringify(entries)}), createRegistry(exported), []];
      for (const round of [1, 2]) {
        for (const [name, { inputs }] of Object.entries(${JSON.stringify(GATES)})) {
          const { user, metadata } = buildPromptBundle({ items: [] }, { preset: await loadPreset(name, { store, fallback }), inputs });
          results.push({ user, hash: metadata.preset_hash, source: metadata.source });
        }
        store.clear();
      }
      console.log(JSON.stringify(results));`,
  });
  const results = JSON.parse(await runBundled(join(home, "worker.js")));
  expect(results.map(({ source }) => source)).toEqual([...Array(10).fill("store"), ...Array(10).fill("files")]);
  expect(results.slice(10)).toEqual(results.slice(0, 10).map((result) => ({ ...result, source: "files" })));
});

test("a Redis store with no client installed says how to get one", async () => {
  const args = ["store", "list", "--store", "redis://unused.invalid"];
  expect((await exec(join(home, "node_modules/.bin/iori-prompt"), args, { cwd: home })).stderr).toContain(
    "npm install redis",
  );
});

test("an author makes a pack, and a user gets its preset with no config", async () => {
  const [author, user] = [folder(), folder({ "package.json": {} })];
  await installed(home, "init pack iori-preset-acme", { cwd: author });
  const cwd = write(join(author, "iori-preset-acme"), {
    "presets/acme.review/user.en.njk": "Audit for {{ concern }}.",
  });
  expect(await installed(home, "test", { cwd })).toContain("1 passed");
  await install(user, await pack(cwd));
  rmSync(author, { recursive: true });
  expect(await installed(home, "prompt --preset acme.review", { cwd: user, input: CONTEXT })).toMatch(
    /Audit for security.$/,
  );
});
