import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { loadProject } from "iori-prompt/project";
import { expect, test } from "vitest";
import { cli, cliJson, folder, git, repository, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";

const listed = async (cwd, env) => (await cliJson("list", { cwd, env })).specs.map(({ file }) => file);

test("the user's own list of ignored files counts, wherever the config names it", async () => {
  const home = folder({
    skip: "mine.md",
    more: "[core]\nexcludesFile = ~/skip # mine",
    ".gitconfig": "[include]\npath = more",
  });
  const cwd = write(repository(), { "a.md": "x", "mine.md": "x" });
  expect(await listed(cwd, { HOME: home })).toEqual(["a.md"]);
  expect(await listed(cwd, { HOME: folder() })).toEqual(["a.md", "mine.md"]);
});

test.each(["--index-version=4", "--split-index"])("a tracked file is never ignored, with %s", async (flag) => {
  const cwd = write(repository({ "docs/仕様.md": "x" }), { ".gitignore": "docs/", "docs/mine.md": "x" });
  git(cwd, "update-index", flag);
  expect(await listed(cwd)).toEqual(["docs/仕様.md"]);
});

test("a submodule and a nested repository have their own rules, and a linked worktree is not read", async () => {
  const cwd = repository({ "a.md": "x" });
  git(cwd, "submodule", "add", repository({ "b.md": "x" }), "lib");
  git(cwd, "init", "inner");
  git(cwd, "worktree", "add", "trees/other");
  write(cwd, { "lib/mine.md": "x", ".git/modules/lib/info/exclude": "mine.md" });
  write(cwd, { "inner/c.md": "x", "inner/mine.md": "x", "inner/.git/info/exclude": "mine.md" });
  expect(await listed(cwd)).toEqual(["a.md", "inner/c.md", "lib/b.md"]);
  // As in a hook.
  expect(await listed(cwd, { GIT_DIR: ".git", GIT_INDEX_FILE: ".git/index" })).toEqual([
    "a.md",
    "inner/c.md",
    "lib/b.md",
  ]);
  expect(await listed(join(cwd, "trees/other"))).toEqual(["a.md"]);
});

test("a project root that is ignored goes by its .gitignore, and one whose files are all ignored has none", async () => {
  const cwd = write(repository(), {
    ".gitignore": "notes/",
    "notes/a.md": "x",
    "notes/.gitignore": "b.md",
    "notes/b.md": "x",
  });
  expect(await listed(join(cwd, "notes"))).toEqual(["a.md"]);
  write(cwd, { ".git/info/exclude": "*.md", "pkg/a.md": "x" });
  expect((await cli("list", { cwd: join(cwd, "pkg") })).stderr).toContain("no Markdown specs");
});

test("a repository that git refuses gives a warning and the .gitignore rules, and no git gives only the rules", async () => {
  const cwd = write(repository(), { ".gitignore": "mine.md", "a.md": "x", "mine.md": "x" });
  const refused = await cli("list", {
    cwd,
    env: {
      GIT_TEST_ASSUME_DIFFERENT_OWNER: "1",
      HOME: folder(),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_GLOBAL: "/dev/null",
    },
  });
  expect(refused.stderr).toMatch(/git refuses.*dubious ownership/s);
  const absent = await cli("list", { cwd, env: { PATH: folder() } });
  expect(absent).toEqual({ ...refused, stderr: "" });
  expect([absent.stdout.includes("| a "), absent.stdout.includes("mine")]).toEqual([true, false]);
});

test("no program that a repository's config names is run", async () => {
  const cwd = repository({
    "tasks.md": "- [ ] T1 Oil the gate in gate.js",
    "gate.js": "shut(gate);\n",
    ".gitattributes": "*.js diff=own filter=own",
  });
  const ran = join(folder(), "ran");
  const program = join(write(folder(), { run: `#!/bin/sh\necho "$0" >> ${ran}\n` }), "run");
  chmodSync(program, 0o755);
  for (const key of [
    "core.fsmonitor",
    "diff.external",
    "diff.own.textconv",
    "diff.own.command",
    "core.pager",
    "filter.own.clean",
  ])
    git(cwd, "config", key, program);
  write(cwd, { "gate.js": "open(gate);\n" });
  for (const command of ["list", "prompt --query gate", "prompt --next --with-code"])
    expect((await cli(command, { cwd })).code).toBe(0);
  expect(existsSync(ran)).toBe(false);
  git(cwd, "status");
  expect(existsSync(ran)).toBe(true);
});

test("a running server sees new files and changed rules at once", async () => {
  const cwd = repository({ "a.md": "x" });
  const { call } = await connect(cwd);
  const project = await loadProject({ cwd });
  const seen = async () => [
    (await call("list_specs", {})).match(/\S+\.md/g),
    (await project.list()).specs.map(({ file }) => file),
  ];
  for (const [change, files] of [
    [{}, ["a.md"]],
    [{ "new/deep/b.md": "x" }, ["a.md", "new/deep/b.md"]],
    [{ ".git/info/exclude": "b.md" }, ["a.md"]],
    [{ ".git/info/exclude": "" }, ["a.md", "new/deep/b.md"]],
  ]) {
    write(cwd, change);
    expect(await seen()).toEqual([files, files]);
  }
});

test("a link out of the project is not followed even where it is named", async () => {
  const cwd = folder({ "a.md": "x", "out.md": { symlink: join(folder({ "o.md": "PRIVATE" }), "o.md") } });
  for (const command of ["prompt out.md", "prompt a --attach out.md", "prompt a --always out.md", "show out.md"])
    expect(await cli(command, { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("error: out.md is a link that leaves"),
    });
});

test("a program that has asked before shows no ranker a file that is ignored by now, and warns of none", async () => {
  const cwd = repository({ "a.md": "A gasket seals the lid." });
  write(cwd, { "b.md": "A gasket of our own.", "c.md": "\0" });
  const [warnings, shown] = [[], []];
  const project = await loadProject({ cwd, onWarning: (message) => warnings.push(message) });
  const ranker = {
    name: "spy",
    score({ passages }) {
      shown.push(...passages.map(({ file }) => file));
      return passages.map(() => 1);
    },
  };
  const found = async (options) => (await project.search("gasket", options)).hits.map(({ file }) => file).sort();
  const ignore = (rules) => write(cwd, { ".git/info/exclude": rules });

  for (const _ of [1, 2]) expect(await found()).toEqual(["a.md", "b.md"]);
  expect(warnings.splice(0)).toEqual(Array(2).fill(expect.stringContaining("c.md is not UTF-8")));
  ignore("c.md");
  expect([await found(), warnings]).toEqual([["a.md", "b.md"], []]);
  ignore("b.md\nc.md");
  expect([await found({ ranker }), shown]).toEqual([["a.md"], ["a.md"]]);
});
