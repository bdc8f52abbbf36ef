import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { REPO } from "./helpers/index.js";
import { isTuned, tunableLibrary } from "./tuning/weights.js";

/** Within a wing, a folder may import those before it. "" stands for the files of the wing's own folder. */
const WINGS = {
  core: "base generated schema contracts diff select files",
  prompt: "tokens templates presets bundle replies providers store",
  engine: "io privacy documents toolkits tree words tasks requirements code record work links ranking queries",
  project: "config packs model review audit  hook checks",
  shells: "views mcp preview hook cli",
};
const MAY_IMPORT = {
  core: [],
  prompt: ["core"],
  engine: ["core"],
  project: ["core", "prompt", "engine"],
  shells: ["core", "prompt", "project"],
};

const sources = readdirSync(join(REPO, "src"), { recursive: true }).filter((file) => /(?<!\.d)\.ts$/.test(file));
const textOf = (file) => readFileSync(join(REPO, "src", file), "utf8");
const importsOf = (file, text = textOf(file)) =>
  ts
    .preProcessFile(text)
    .importedFiles.map(({ fileName }) =>
      fileName.startsWith(".") ? posix.join(posix.dirname(file), fileName) : fileName,
    )
    .map((target) => target.replace(/\.js$/, ".ts"));
const wingOf = (file) => file.split("/")[0];
const folderOf = (file) => posix.dirname(file).split("/")[1] ?? "";
const inWings = sources.filter((file) => wingOf(file) in WINGS);
const edges = inWings.flatMap((file) =>
  importsOf(file)
    .filter((target) => inWings.includes(target))
    .map((target) => [file, target]),
);

test("beside the five wings there are only the entries and the build", () => {
  expect([...new Set(sources.map(wingOf))].sort()).toEqual(
    [...Object.keys(WINGS), "build", "index.ts", "tokenizer.ts"].sort(),
  );
});

test("imports run from shells to project, to prompt and engine, to core. A shell imports nothing of the engine", () => {
  expect(edges.length).toBeGreaterThan(1000);
  const wrong = edges.filter(([file, target]) => ![wingOf(file), ...MAY_IMPORT[wingOf(file)]].includes(wingOf(target)));
  expect(wrong).toEqual([]);
  expect(inWings.filter((file) => wingOf(file) === "shells" && textOf(file).includes("specSettings"))).toEqual([]);
});

test("within a wing, imports run one way", () => {
  const placeOf = (file) => WINGS[wingOf(file)].split(" ").indexOf(folderOf(file));
  expect(inWings.filter((file) => placeOf(file) < 0)).toEqual([]);
  // The project's own files load its folders, and those take the workspace as an argument.
  const isJoint = (file) => posix.dirname(file) === "project";
  const upward = edges.filter(([file, target]) => wingOf(file) === wingOf(target) && placeOf(target) > placeOf(file));
  expect(upward.filter(([, target]) => !isJoint(target))).toEqual([]);
});

test("no name is exported twice", () => {
  // That file stands in for the tokenizer in the binary, and so has the same export.
  const files = sources.filter((file) => !/generated|indexed-o200k/.test(file));
  const names = files.flatMap((file) => [
    ...new Set(textOf(file).match(/(?<=^export (?:async )?(?:const|function|class|interface|type) )\w+/gm)),
  ]);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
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
  expect(loadedBy("index.ts")).toContain("prompt/templates/parse.ts");
  expect(loadedBy("index.ts").filter((name) => /^(node:|cosmiconfig|gpt-tokenizer)/.test(name))).toEqual([]);
});

test("selection is pure, and knows neither files nor presets", () => {
  const loaded = sources.filter((file) => file.startsWith("core/select/")).flatMap(loadedBy);
  expect(loaded).toContain("core/select/via.ts");
  expect(loaded.filter((name) => /^(node:|core\/(files|generated)\/)/.test(name))).toEqual([]);
});

test("the manual lists each folder, in the order of their imports", () => {
  const page = readFileSync(join(REPO, "docs/architecture.md"), "utf8");
  for (const [wing, folders] of Object.entries(WINGS)) {
    const row = page.split("\n").find((line) => line.startsWith(`| \`${wing}/\``));
    expect(row.match(/(?<=`)[a-z]+(?=`)/g)).toEqual(folders.split(/ +/));
  }
});

test("nothing that ships comes from the build's folder", () => {
  const shipped = sources.filter((file) => !file.startsWith("build/"));
  expect(shipped.flatMap(loadedBy).filter((name) => name.startsWith("build/"))).toEqual([]);
});

test("only one folder runs git", () => {
  expect(
    sources.filter(
      (file) => /\bspawn(?:Sync)?\("git"|\brunGit\(/.test(textOf(file)) && !file.startsWith("engine/io/git/"),
    ),
  ).toEqual([]);
  expect(textOf("engine/io/git/run.ts")).toContain('spawnSync("git"');
});

test("what a via means is decided in its table, and not where it is compared", () => {
  const comparing = sources.filter((file) => /\bvia [!=]== "/.test(textOf(file)));
  // That one gives a bundle's defaults.
  expect(comparing).toEqual(["core/contracts/with-defaults.ts"]);
});

test.each([
  ["nunjucks", "templates"],
  ["cosmiconfig", "config"],
  ["markdown-it", "documents"],
])("only one folder knows %s", (name, home) => {
  const users = sources.filter((file) => importsOf(file).some((target) => target.split("/")[0] === name));
  expect([...new Set(users.map(folderOf))]).toEqual([home]);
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

test("no file of the engine names a toolkit", () => {
  const naming = inWings.filter(
    (file) =>
      wingOf(file) === "engine" &&
      /kiro|openspec|bmad|spec.?kit|\.specify|backlog|conductor|task.?master|agent.?os|\.planning|claude|copilot/i.test(
        textOf(file),
      ),
  );
  expect(naming).toEqual([]);
});

test("at most 45 numbers are tuned, and the ranking has no fraction that is not one of them", async () => {
  const { numbers, outfile } = await tunableLibrary();
  rmSync(outfile);
  const tuned = [...numbers.keys()].filter(isTuned);
  expect(tuned.length).toBeGreaterThan(0);
  expect(tuned.length).toBeLessThanOrEqual(45);
  const ranking = sources.filter((file) =>
    /^(?:core\/select|engine\/(?:words|ranking|links|work|queries|code))\//.test(file),
  );
  const untuned = (file) =>
    textOf(file)
      .replace(/\/\*.*?\*\/|\/\/.*?$/gms, "")
      // The halves in `rarity` are BM25's own.
      .replace(/const (?:\w*(?:WEIGHT|SCORE|SHARE)\w*|rarity) = .*?;/gs, "");
  expect(ranking.filter((file) => /\b0\.\d/.test(untuned(file)))).toEqual([]);
});
