import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { CONFIG, cli, cliError, cliJson, cliText, exec, folder, project, REPO, write } from "../helpers/index.js";

const SPEC = { "a.md": `# Pond\n\n${"## Ducks\n\nThey swim far and wide.\n\n".repeat(200)}` };
const config = (prompt) => ({ [CONFIG]: { prompt } });

test("later configs win, lists join with the project's rules first, and config says where each value came from", async () => {
  const rule = (preset) => ({ when: { work: "spec" }, preset });
  const cwd = folder({
    ...SPEC,
    "one.yaml": {
      prompt: {
        default_language: "ja",
        select: [rule("default.review")],
        context: { exclude: "x", secrets: "fail" },
        presets: { "team.a": { user_template: "A" } },
      },
    },
    "sub/two.yaml": {
      prompt: {
        extends: "../one.yaml",
        default_language: "en",
        plugins: ["./p.mjs"],
        store: { url: "redis://u:hunter2@h" },
      },
    },
    "sub/p.mjs": 'export default { name: "team.b", userTemplate: "B" };',
    ...config({
      extends: ["./one.yaml", "./sub/two.yaml"],
      select: [rule("team.a")],
      context: { exclude: ["y"] },
      presets: { "team.a": { user_template: "{{ parent }}!" } },
    }),
  });
  const { config: merged, settings } = await cliJson("config", { cwd });
  expect(merged.prompt).toMatchObject({
    default_language: "en",
    context: { exclude: ["x", "y"], secrets: "fail" },
    store: { url: "redis://u:[REDACTED]@h" },
  });
  expect(settings).toContainEqual({ key: "prompt.select[1]", value: rule("default.review"), from: "one.yaml" });
  write(cwd, { "sub/two.yaml": { prompt: { plugins: ["./p.mjs"] } } });
  expect((await cliJson("prompt a", { cwd })).user).toBe("A!");
  expect(await cliText("check", { cwd })).toContain("2 presets checked, with no lock file: 0 faults");
});

test("a loop of extends and a missing package name their files", async () => {
  const loop = folder({ ...config({ extends: ["./b.yaml"] }), "b.yaml": { prompt: { extends: [`./${CONFIG}`] } } });
  expect(await cliError("config", { cwd: loop })).toContain(`${CONFIG} → b.yaml → ${CONFIG}`);
  write(loop, { "b.yaml": { prompt: { extends: ["@acme/gone"] } } });
  expect(await cliError("config", { cwd: loop })).toContain(
    "b.yaml, prompt.extends[0] names the config @acme/gone, which is not installed",
  );
});

test("a config that another hides is a warning, unless it is extended or only says where specs are", async () => {
  const stderrWith = async (files) => (await cli("list", { cwd: folder({ ...SPEC, ...config({}), ...files }) })).stderr;
  const code = { "iori-prompt.config.mjs": "export default {};" };
  expect(await stderrWith(code)).toContain(
    `the config iori-prompt.config.mjs is not used, because ${CONFIG} comes first`,
  );
  expect(await stderrWith({ ".iori-spec/config.yaml": { prompt: { context: { secrets: "fail" } } } })).toContain(
    "is not used",
  );
  expect(await stderrWith({ ...code, ...config({ extends: ["./iori-prompt.config.mjs"] }) })).toBe("");
  expect(await stderrWith({ ".iori-spec/config.yaml": { paths: { spec_root: "." } } })).toBe("");
});

test("the config's budget is counted with its tokenizer", async () => {
  const cwd = folder({
    ...SPEC,
    "p.mjs": 'export default { kind: "pack", tokenizers: [{ name: "letters", count: (text) => text.length }] };',
    ...config({ plugins: ["./p.mjs"], tokenizer: "letters", max_tokens: { spec: 2500 } }),
  });
  const sizeWith = async (args) => (await cliText(`prompt a ${args}`, { cwd })).length;
  expect(await sizeWith("")).toSatisfy((size) => size > 2400 && size <= 2500);
  expect(await sizeWith("--max-tokens 4000")).toBeGreaterThan(3900);
  expect((await cliJson("explain a", { cwd })).tokens.total).toBeGreaterThan(2400);
  write(cwd, config({ plugins: ["./p.mjs"], tokenizer: "leters" }));
  expect(await cliError("prompt a", { cwd })).toMatch(/unknown tokenizer "leters"\n.*"letters"/);
});

const readerPack = (read) =>
  `export default { kind: "pack", readers: [{ name: "notes", files: "*.txt", read: ${read} }] };`;
const GOOD = '() => ({ headings: [{ line: 1, level: 2, text: "Top" }] })';

test("a reader's fault costs that file alone, and a reader sees no secret", async () => {
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const read = `(text, file) => { if (file === "bad.txt") throw new Error(text.length); return file === "odd.txt" ? undefined : { title: text, headings: [{ line: file === "far.txt" ? 9 : 1, level: 2, text: "T" }] }; }`;
  const files = { "good.txt": "Fine", "bad.txt": token, "far.txt": "x", "odd.txt": "x" };
  const { list, warnings } = await project({
    ...files,
    "p.mjs": readerPack(read),
    ...config({ plugins: ["./p.mjs"] }),
  });
  expect((await list()).specs).toMatchObject([{ id: "good.txt", title: "Fine" }]);
  expect(warnings).toEqual([
    `skipped a file: the reader notes of p.mjs failed on bad.txt: ${"[REDACTED]".length}`,
    "skipped a file: the reader notes of p.mjs failed on far.txt: it gave line 9, and the file has 1",
  ]);
});

test("two packs' readers may not take one file, and a discovered pack gives only presets", async () => {
  const cwd = folder({
    ...SPEC,
    "n.txt": "x",
    "p.mjs": readerPack(GOOD),
    "q.mjs": readerPack(GOOD),
    ...config({ plugins: ["./p.mjs", "./q.mjs"] }),
  });
  expect(await cliError("list", { cwd })).toMatch(
    /two packs' readers take n.txt\n {2}notes of p.mjs\n {2}notes of q.mjs/,
  );
  const found = folder({
    ...SPEC,
    "n.txt": "x",
    "package.json": { devDependencies: { "iori-preset-x": "1" } },
    "node_modules/iori-preset-x/package.json": { name: "iori-preset-x", main: "p.mjs" },
    "node_modules/iori-preset-x/p.mjs": readerPack(GOOD).replace(
      "readers",
      'presets: [{ name: "x.a", userTemplate: "A" }], readers',
    ),
  });
  expect((await cliJson("list", { cwd: found })).specs).toHaveLength(1);
  expect((await cliJson("prompt a --preset x.a", { cwd: found })).user).toBe("A");
});

test("a file that is named or linked, and that no reader takes, is a warning", async () => {
  const files = {
    "tasks.md": "- [ ] T1 See [it](b.feature) and [this](c.js)",
    "b.feature": "",
    "c.js": "",
    "d.story": "",
  };
  const { stderr } = await cli("prompt --next", {
    cwd: folder({ ...files, [CONFIG]: { paths: { spec_glob: "*.{md,story}" } } }),
  });
  expect(stderr).toContain('the config names "d.story" as specs, which no reader takes');
  expect(stderr).toContain('tasks.md links to "b.feature", which no reader takes');
  expect(stderr).not.toContain('"c.js"');
});

test("a function in plugins works, and a preset that is given as an object keeps the config's adjustments", async () => {
  const preset = { name: "team.a", needsContext: false, userTemplate: "A" };
  const { prompt } = await project({
    "p/package.json": { name: "p", version: "3.0.0", main: "a.mjs" },
    "p/a.mjs": `export default ${JSON.stringify(preset)};`,
    "iori-prompt.config.mjs": `export default { prompt: { plugins: ["./p", async () => ({ name: "team.b", extends: "team.a" })],
      presets: { "team.a": { user_template: "{{ parent }}!" } } } };`,
  });
  expect(await prompt(null, { preset })).toMatchObject({ user: "A!", metadata: { preset_version: "3.0.0" } });
  expect((await prompt(null, { preset: "team.b" })).user).toBe("A!");
});

test("a bundled program says why it cannot read a TypeScript config", async () => {
  const cwd = folder({ "iori-prompt.config.ts": "export default {} as object;" });
  const contents =
    'import { loadProject } from "iori-prompt/project"; await loadProject().catch((error) => console.log(error.message));';
  const banner = { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' };
  buildSync({
    logLevel: "error",
    stdin: { contents, resolveDir: REPO },
    bundle: true,
    platform: "node",
    format: "esm",
    banner,
    outfile: join(cwd, "server.mjs"),
  });
  expect((await exec(process.execPath, ["server.mjs"], { cwd })).stdout).toContain('mark "jiti" as external');
});
