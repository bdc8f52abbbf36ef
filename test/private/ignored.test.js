import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { loadProject } from "iori-prompt/project";
import { expect, test } from "vitest";
import { SEEDED } from "../helpers/arbitrary.js";
import { CONFIG, cli, cliError, cliText, commit, folder, git, project, succeed, write } from "../helpers/index.js";

const FOLDERS = ["", "a/", "a/b/", "pkg/", "pkg/a/", "pkg/a/b/"];
const FILES = FOLDERS.flatMap((start) => ["x.md", "y.local.md"].map((name) => start + name));
const PATTERNS = ["x.md", "/x.md", "*.local.md", "a/", "/a", "b", "a/*", "**/b/*.md", "a/b/", "# caf\xe9"];
const rules = fc
  .array(fc.tuple(fc.constantFrom("", "", "!"), fc.constantFrom(...PATTERNS)), { maxLength: 3 })
  .map((pairs) => Buffer.from(pairs.map((pair) => pair.join("")).join("\n"), "latin1"));

test("the files that are read are those that git lists, from the top and from a package", async () => {
  const top = folder({ ...Object.fromEntries(FILES.map((file) => [file, "x"])), "keep.md": "x", "pkg/keep.md": "x" });
  await succeed("sh", ["-c", "git init -q && git add pkg/a/b/x.md"], { cwd: top });
  const lists = [".git/info/exclude", ...FOLDERS.map((start) => `${start}.gitignore`)];
  const holds = async (...texts) => {
    write(top, Object.fromEntries(lists.map((file, n) => [file, texts[n]])));
    for (const cwd of [top, join(top, "pkg")]) {
      const listed = await succeed("git", ["ls-files", "-co", "--exclude-standard", "*.md"], { cwd });
      const { specs } = await (await loadProject({ cwd })).list();
      expect(specs.map(({ file }) => file).sort()).toEqual(listed.trim().split("\n").sort());
    }
  };
  await fc.assert(fc.asyncProperty(...lists.map(() => rules), holds), { ...SEEDED, numRuns: 120 });
});

test.each(["vendor/", "vendor/**", "*"])(
  "the rule %s above the project root does not ignore that root",
  async (rule) => {
    const top = folder({ ".gitignore": rule, "vendor/pack/a.md": "x" });
    expect((await (await loadProject({ cwd: join(top, "vendor/pack") })).list()).specs).toHaveLength(1);
  },
);

test("a folder or a glob to attach skips ignored and binary files, and says so; a file named alone is read", async () => {
  const cwd = folder({
    ...{ "a.md": "x", ".gitignore": ".env", "app/(shop)/.env": "PRIVATE", "app/(shop)/[id]/page.tsx": "PAGE" },
    "app/(shop)/logo.png": Buffer.from([0x89, 0]),
  });
  for (const pattern of ["app/(shop)", "app/(shop)/**"]) {
    const { stdout, stderr } = await cli(["prompt", "a", "--attach", pattern], { cwd });
    expect([stdout.includes("PAGE"), stdout.includes("PRIVATE")]).toEqual([true, false]);
    expect(stderr).toMatch(/as ignored: .*\.env.*as binary.*logo\.png/s);
  }
  expect(await cliText("prompt a --attach app/(shop)/.env", { cwd })).toContain("PRIVATE");
});

test("a symbolic link is judged by where it lands", async () => {
  const { context, warnings } = await project({
    [CONFIG]: { prompt: { context: { always: ["out.md"] } } },
    ...{ "a.md": "[x](in.md)", ".gitignore": "mine.md", "mine.md": "PRIVATE", "in.md": { symlink: "mine.md" } },
    "out.md": { symlink: join(folder({ "o.md": "PRIVATE" }), "o.md") },
  });
  expect(JSON.stringify(await context(["a"]))).not.toContain("PRIVATE");
  expect(warnings.join()).toMatch(/out\.md.*outside.*in\.md.*ignored/s);
});

test.each(["prompt REQ-1", "context REQ-1", "search limit", "explain REQ-1", "prompt REQ-1 --language ja"])(
  "the output of %s is no spec, and may be written again",
  async (command) => {
    const cwd = folder({ "REQ-1.md": "The limit is OLD." });
    await cliText(`${command} --output out.md`, { cwd });
    write(cwd, { "REQ-1.md": "The limit is NEW." });
    expect(await cliText("list", { cwd })).not.toContain("out");
    await cliText(`${command} --output out.md`, { cwd });
  },
);

test("a manual that quotes a prompt is a spec", async () => {
  const { list } = await project({ "manual.md": "So:\n\n```\n<!-- A -->\n# [A]\n```\n" });
  expect((await list()).specs).toHaveLength(1);
});

test.each(["a.md", "other.md", "alias.md", "code.js", CONFIG])(
  "--output does not overwrite %s, which the run read",
  async (file) => {
    const cwd = folder({ "a.md": "x", "other.md": "y", "alias.md": { symlink: "a.md" }, "code.js": "z", [CONFIG]: {} });
    expect(await cliError(`prompt a --attach code.js --output ${file}`, { cwd })).toContain("which this run read");
  },
);

test("a folder in which git lists no spec is still entered for what a link, a repository or a new folder holds", async () => {
  const cwd = folder({
    "a.md": "x",
    "src/deep/main.js": "x",
    "lib/was.js": "x",
    ".shelf/linked.md": "x",
    "pkg/inner.js/own.md": "x",
  });

  symlinkSync("../../.shelf", join(cwd, "src/deep/link.js"));
  for (const top of [join(cwd, "pkg/inner.js"), cwd]) {
    git(top, "init");
    commit(top, {});
  }
  rmSync(join(cwd, "lib/was.js"));
  write(cwd, { "lib/was.js/new.md": "x" });
  const filesOf = async () => (await (await loadProject({ cwd })).list()).specs.map(({ file }) => file).sort();
  expect(await filesOf()).toEqual([".shelf/linked.md", "a.md", "lib/was.js/new.md", "pkg/inner.js/own.md"]);
  write(cwd, { [CONFIG]: "paths: { spec_root: src }\n" });
  expect(await filesOf()).toEqual(["src/deep/link.js/linked.md"]);
});
