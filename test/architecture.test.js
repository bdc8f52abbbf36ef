import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { REPO } from "./helpers/index.js";

/** A folder may import those in earlier rows, and those before it in its own. */
const LAYERS = [
  ["base", "schema", "contracts", "tokens", "tokenizer.ts", "git", "files"],
  ["select", "specs", "privacy", "graph", "ranking", "code", "trace"],
  ["templates", "presets"],
  ["bundle", "replies", "providers", "model"],
  ["store", "config", "packs", "context", "browse", "project", "review", "checks"],
  ["index.ts", "mcp", "preview", "cli", "build"],
].flat();

const sources = readdirSync(join(REPO, "src"), { recursive: true }).filter((file) => /(?<!\.d)\.ts$/.test(file));
const textOf = (file) => readFileSync(join(REPO, "src", file), "utf8");
const importsOf = (file, text = textOf(file)) =>
  ts
    .preProcessFile(text)
    .importedFiles.map(({ fileName }) =>
      fileName.startsWith(".") ? posix.join(posix.dirname(file), fileName) : fileName,
    )
    .map((target) => target.replace(/\.js$/, ".ts"));
const layerOf = (file) => LAYERS.indexOf(file.split("/")[0]);

test("imports run one way", () => {
  expect(sources.filter((file) => layerOf(file) < 0)).toEqual([]);
  const upward = sources.flatMap((file) =>
    importsOf(file)
      .filter((target) => sources.includes(target) && layerOf(target) > layerOf(file))
      .map((target) => `${file} → ${target}`),
  );
  expect(upward).toEqual([]);
});

const atRunTime = new Map(
  sources.map((file) => [file, importsOf(file, ts.transpile(textOf(file), { module: "esnext", target: "esnext" }))]),
);

/** All that a file loads, at any depth. */
function loadedBy(file) {
  const found = new Set(atRunTime.get(file));
  for (const target of found) for (const next of atRunTime.get(target) ?? []) found.add(next);
  return [...found];
}

test("no file loads itself", () => expect(sources.filter((file) => loadedBy(file).includes(file))).toEqual([]));

test("the main entry has no file system, no cosmiconfig and no tokenizer", () => {
  expect(loadedBy("index.ts")).toContain("templates/parse.ts");
  expect(loadedBy("index.ts").filter((name) => /^(node:|cosmiconfig|gpt-tokenizer)/.test(name))).toEqual([]);
});

test("selection is pure, and knows neither files nor presets", () => {
  const loaded = sources.filter((file) => file.startsWith("select/")).flatMap(loadedBy);
  expect(loaded).toContain("select/via.ts");
  expect(loaded.filter((name) => /^(node:|files\/|specs\/|generated\/)/.test(name))).toEqual([]);
});

test("the manual lists each folder, in the order of their imports", () => {
  const rows = readFileSync(join(REPO, "docs/architecture.md"), "utf8").match(/^\| `.*?\|/gm);
  const listed = rows.flatMap((row) => row.match(/(?<=`)[a-z.]+(?=\/?`)/g));
  expect(listed).toEqual(LAYERS.toReversed());
  expect(LAYERS.filter((name) => !sources.some((file) => file.split("/")[0] === name))).toEqual([]);
});

test("nothing that ships comes from the build's folder", () => {
  const shipped = sources.filter((file) => !file.startsWith("build/"));
  expect(shipped.flatMap(loadedBy).filter((name) => name.startsWith("build/"))).toEqual([]);
});

test("only one folder runs git", () => {
  expect(
    sources.filter((file) => /\bspawn(?:Sync)?\("git"|\brunGit\(/.test(textOf(file)) && !file.startsWith("git/")),
  ).toEqual([]);
  expect(textOf("git/run.ts")).toContain('spawnSync("git"');
});

test("what a via means is decided in its table, and not where it is compared", () => {
  const comparing = sources.filter((file) => /\bvia [!=]== "/.test(textOf(file)));
  // That one gives a bundle's defaults.
  expect(comparing).toEqual(["contracts/read-context.ts"]);
});

test.each([
  ["nunjucks", "templates"],
  ["cosmiconfig", "config"],
  ["markdown-it", "specs"],
])("only one folder knows %s", (name, home) => {
  const users = sources.filter((file) => importsOf(file).some((target) => target.split("/")[0] === name));
  expect([...new Set(users.map((file) => file.split("/")[0]))]).toEqual([home]);
});

test("each entry point exports these names, and no others", async () => {
  const namesOf = async (entry) =>
    Object.keys(await import(entry))
      .sort()
      .join(" ");
  expect(await namesOf("iori-prompt")).toBe(
    "IoriPromptError buildPromptBundle checkCitations compileTemplate createPresetLoader createRegistry defineConfig definePack definePreset loadPreset modelRanker replySchema sectionText toRequest toText validateReply",
  );
  expect([await namesOf("iori-prompt/project"), await namesOf("iori-prompt/tokenizer")]).toEqual([
    "defineConfig loadProject modelRanker",
    "countTokens",
  ]);
});

test("the public types hold no any", () => {
  const declarations = readdirSync(join(REPO, "dist")).filter((file) => file.endsWith(".d.ts"));
  const holdsAny = (node) => node.kind === ts.SyntaxKind.AnyKeyword || ts.forEachChild(node, holdsAny);
  expect(declarations).toContain("index.d.ts");
  expect(
    declarations.filter((file) =>
      holdsAny(ts.createSourceFile(file, readFileSync(join(REPO, "dist", file), "utf8"), 99)),
    ),
  ).toEqual([]);
});
