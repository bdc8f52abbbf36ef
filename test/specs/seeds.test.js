import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONFIG, cliError, folder, project, rejection } from "../helpers/index.js";

const TASKS = `# Tasks

- [ ] **T003** Add it
  - with care
- [ ] T0031 Not this
- T003 blocks T004
- [x] 17. Parent
  - [ ] 17.3 Child
    more

## Phase 2: Ship

Text.

### Inner

## Phase 3

-\u00a0[ ] T777 Pasted

-[ ] T888 Cramped
`;

const TREE = {
  "if/door.md": "---\nid: IF-1\n---\nx",
  "adr/0015-cache.md": "x",
  "adr/0016-queue.md": "x",
  ".kiro/specs/007-login/tasks.md": TASKS,
  ".kiro/specs/007-login/design.md": "x",
  ".kiro/specs/007-login/spec.md": "x",
  ".kiro/specs/007-login/notes.md": "x",
  "changes/logout/spec.md": "x",
  "仕様 書/ログイン 画面.md": "x",
  [`${"ガイド".normalize("NFD")}.md`]: "x",
  ".gitignore": "private/\n",
  "private/secret.md": "x",
  "node_modules/p/dep.md": "x",
};

test.each([
  ["if-1", ["IF-1"]],
  ["if/door.md", ["IF-1"]],
  [".\\if\\door.md", ["IF-1"]],
  ["door", ["IF-1"]],
  ["15", ["0015-cache"]],
  ["0015", ["0015-cache"]],
  ["adr/", ["0015-cache", "0016-queue"]],
  ["7", ["007-login/spec", "design", "tasks"]],
  ["logout", ["logout/spec"]],
  ["ログイン 画面", ["ログイン 画面"]],
  ["ガイド", ["ガイド"]],
  ["private/secret.md", ["secret"]],
])("the seed %s", async (seed, ids) => {
  expect((await (await project(TREE)).context([seed])).seed_ids).toEqual(ids);
});

test.each([
  ["tasks.md#T003", "- [ ] **T003** Add it\n  - with care"],
  ["007-login#t003", "- [ ] **T003** Add it\n  - with care"],
  ["tasks#17.3", "  - [ ] 17.3 Child\n    more"],
  ["tasks#17", "- [x] 17. Parent\n  - [ ] 17.3 Child\n    more"],
  ["tasks#T777", "-\u00a0[ ] T777 Pasted"],
  ["tasks#Phase 2", "## Phase 2: Ship\n\nText.\n\n### Inner"],
])("the focus %s", async (seed, focus) => {
  const { context, prompt } = await project(TREE);
  const bundle = await context([seed]);
  expect(bundle.items[0]).toMatchObject({ id: "tasks", focus });
  expect((await prompt(bundle)).user).toContain(focus);
});

test.each([
  ["IF-2", 'Did you mean "IF-1"?'],
  ["ＩＦ－１", 'Did you mean "IF-1"?'],
  ["secret", "unknown seed"],
  ["dep", "unknown seed"],
  ["spec", /007-login\/spec.md\s+changes\/logout\/spec.md/],
  ["tasks#T005", 'Did you mean "T003"'],
  ["tasks#T888", "A plain space must follow"],
  ["tasks#Phase", /#Phase 2: Ship\s+.*#Phase 3/],
  [".gitignore", "--attach"],
])("the seed %s is an error that helps", async (seed, hint) => {
  expect(await cliError(["context", seed], { cwd: folder(TREE) })).toMatch(hint);
});

test("a tree with no specs says where it looked", async () => {
  const cwd = folder({ [CONFIG]: { paths: { spec_root: "specs" } }, "README.md": "x" });
  expect(await cliError("prompt IF-1", { cwd })).toContain(
    `no Markdown specs in ${join(cwd, "specs")} (no such folder)`,
  );
});

test("two specs that claim one ID are ambiguous, and each can be named by its path", async () => {
  const { context } = await project({ "a.md": "---\nid: X-1\n---\nA", "b.md": "---\nid: X-1\n---\nB" });
  expect((await rejection(context(["X-1"]))).code).toBe("SEED_AMBIGUOUS");
  expect((await context(["a.md", "b.md"])).seed_ids).toEqual(["a", "b"]);
});

test.each([
  [{ paths: { spec_root: "s", ignore_dirs: ["old"], ignore_paths: ["*.draft.md"] } }],
  [{ paths: { spec_glob: "s/*.md" }, prompt: { context: { exclude: ["**/*.draft.md"] } } }],
  [{ inputs: { spec_roots: [{ root: "s", include_globs: ["*.md"], exclude_globs: ["b.*"] }] } }],
])("the config says which files are specs: %j", async (config) => {
  const { context } = await project({
    [CONFIG]: config,
    "s/a.md": "x",
    "s/b.draft.md": "x",
    "s/old/c.md": "x",
    "d.md": "x",
  });
  expect((await context(["."])).seed_ids).toEqual(["a"]);
});

test("loops of symbolic links end, and one that leaves the project is not followed", async () => {
  const { root, context, warnings } = await project({ "s/a.md": "x" });
  symlinkSync(root, join(root, "s/up"));
  symlinkSync("self.md", join(root, "self.md"));
  symlinkSync("s/a.md", join(root, "alias.md"));
  symlinkSync(folder({ "secret.md": "x" }), join(root, "out"));
  expect((await context(["."])).items.map(({ file }) => file)).toEqual(["s/a.md"]);
  expect(warnings).toEqual([expect.stringContaining("out is a link that leaves the project")]);
});

test("a role comes from the config, the ID, the kind, the stem or the folder", async () => {
  const { context } = await project({
    [CONFIG]: { prompt: { context: { roles: { "*-runbook": "ops" } } } },
    "a.md": "---\nid: REQ-1\nkind: tests\n---\nx",
    "b.md": "---\nkind: interfaces\n---\nx",
    "c/plan.md": "x",
    "steering/d.md": "x",
    "steering/db-runbook.md": "x",
    "z.md": "x",
  });
  expect((await context(["."])).items.map(({ role }) => role)).toEqual(["req", "if", "arch", "steer", "ops", "other"]);
});

test.each([
  ["2", ["002-pay/spec"]],
  ["002", ["002-pay/spec"]],
  ["login", ["openspec/specs/login/spec"]],
  ["C# notes.md#Summary", ["C# notes"]],
])("among lookalikes, the seed %s", async (seed, ids) => {
  const { context } = await project({
    ...{ "specs/002-pay/spec.md": "x", "docs/oauth2.md": "x", "docs/e2e.md": "x", "C# notes.md": "## Summary\nx" },
    "openspec/specs/login/spec.md": "x",
    "openspec/changes/c/specs/login/spec.md": "x",
    "openspec/changes/archive/b/specs/login/spec.md": "x",
  });
  expect((await context([seed])).seed_ids).toEqual(ids);
});
