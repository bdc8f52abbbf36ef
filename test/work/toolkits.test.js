import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRegistry, toText } from "iori-prompt";
import { describe, expect, test } from "vitest";
import { CLI, CONFIG, cli, cliText, folder, git, project, rejection, repository } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";

const focusOf = ({ items }) => items.find(({ focus }) => focus).focus;
const listed = async (files, seed) => (await (await project(files)).tasks(seed)).tasks.map(({ text }) => text);
const card = (id, status, more = "") =>
  `---\nid: ${id}\ntitle: Card ${id}\nstatus: ${status}\n${more}---\n\n## Acceptance Criteria\n\n- [ ] #1 It holds\n`;

describe("tasks", () => {
  test("of BMAD, Conductor and Backlog.md are listed, and their criteria, steps and rules are not", async () => {
    const files = {
      "out/spec-kiln.md":
        "# Kiln\n\n## Tasks & Acceptance\n\n- [ ] Fire it\n\n**Acceptance Criteria:**\n- [ ] It glows\n",
      "conductor/tracks/kiln/plan.md": "# Plan\n\n## Phase 1\n\n- [~] Task: Stack it\n    - [ ] Lift\n",
      "conductor/workflow.md": "# Workflow\n\n## Tasks\n\n- [ ] Commit often\n",
      "backlog/tasks/task-10 - B.md": card("task-10", "To Do"),
      "backlog/tasks/task-2 - A.md": card("task-2", "Done"),
    };
    expect(await listed(files)).toEqual(["Task: Stack it", "Fire it", "task-2 Card task-2", "task-10 Card task-10"]);
    expect(await listed(files, "conductor/tracks/kiln/plan.md")).toEqual(["Task: Stack it"]);
  });

  test("a card waits for its dependencies, and its prompt has its title and criteria", async () => {
    const { context } = await project({
      "backlog/tasks/task-1.md": card("task-1", "To Do", "dependencies: [task-2]\n"),
      "backlog/tasks/task-2.md": card("task-2", "In Progress"),
    });
    expect(focusOf(await context([], { next: true }))).toMatch(/Card task-2.*It holds/s);
  });

  test.each([
    ["- [ ] T1 [DEFERRED] Glaze", "marked as deferred"],
    ["- [ ] T1 Glaze (deferred to v2)", "marked as deferred"],
    ["- [ ] T1 Glaze — **SKIPPED**", "marked as skipped"],
    ["- [ ] T1 釉薬をかける【保留】", "marked as 保留"],
    ["- [ ] T1 ~~Glaze~~ (not now)", "struck through"],
    ["- [ ] T1 Glaze\n  - _Blocked: no clay_", "marked as blocked"],
    ["## Later (postponed)\n\n- [ ] T1 Glaze\n\n## Now\n", "marked as postponed"],
    ["- [ ] T1 Glaze (depends on T0, T9)", "waits for T9"],
    ["- [ ] T1 釉薬をかける（T9 に依存）", "waits for T9"],
  ])("--next skips %j, and says why", async (first, why) => {
    const { context, warnings } = await project({ "tasks.md": `# Tasks\n\n${first}\n- [ ] T9 Fire\n` });
    expect(focusOf(await context([], { next: true }))).toBe("- [ ] T9 Fire");
    expect(warnings.join()).toContain(why);
  });

  test.each([
    "- [ ] T1 Show an order as BLOCKED when it is late",
    "- [ ] T1 Count the rows (skipped rows too)",
    "- [ ] T1 Add the states (open, blocked)",
    "- [ ] T1 Blocked users cannot sign in",
    "- [ ] T1 Print `[skipped]`",
    "- [ ] T1 Glaze\n  - _Blocked: none_",
    "- [ ] Task 1: Glaze\n  - [ ] Open `base_coat.py`",
  ])("--next takes %j whole", async (first) => {
    const { context } = await project({ "tasks.md": `# Tasks\n\n${first}\n- [ ] T9 Fire\n` });
    expect(focusOf(await context([], { next: true }))).toBe(first);
  });

  test("where every open task is held, --next does not say that all are done", async () => {
    const { context } = await project({ "tasks.md": "- [ ] T1 A (depends on T2)\n- [ ] T2 B (depends on T1)\n" });
    expect((await rejection(context([], { next: true }))).message).toMatch(/can be started.*T1.*waits for T2/s);
  });

  test("--next follows the toolkit's pointer, and else the branch", async () => {
    const lists = { "specs/001-kiln/tasks.md": "- [ ] T1 Fire", "specs/002-wheel/tasks.md": "- [ ] T1 Spin" };
    const [pointed, plain] = [{ ".specify/feature.json": { feature_directory: "specs/001-kiln" } }, {}].map((more) => {
      const cwd = repository({ ...lists, ...more });
      git(cwd, "checkout", "-qb", "feature/002-the-wheel");
      return cliText("prompt --next", { cwd });
    });
    expect([await pointed, await plain]).toEqual([
      expect.stringContaining("T1 Fire"),
      expect.stringContaining("T1 Spin"),
    ]);
  });
});

describe("rules", () => {
  const promptWith = async (files) => {
    const { context, prompt, warnings } = await project({
      "f/tasks.md": "- [ ] T1 Fire the kiln in src/kiln.ts, and verify the tests\n",
      ...files,
    });
    const text = toText(await prompt(await context([], { next: true }), { maxTokens: 8000 }));
    expect(warnings.filter((message) => !message.includes("next task"))).toEqual([]);
    return text;
  };
  const RULE = "Prefer TABS.\n";
  const scoped = (line) => `---\n${line}\n---\n${RULE}`;

  test.each([
    { ".claude/CLAUDE.md": RULE },
    { ".claude/rules/a.md": scoped('paths: ["src/**/*.{ts,tsx}"]') },
    { ".github/copilot-instructions.md": RULE },
    { ".github/instructions/a.instructions.md": scoped('applyTo: "db/**, **/*.ts"') },
    { ".cursor/rules/a.mdc": scoped("globs: **/*.py,**/*.ts\nalwaysApply: false") },
    { ".cursor/rules/a.mdc": scoped("globs: *.py\nalwaysApply: true"), [CONFIG]: { paths: { spec_root: "f" } } },
    { "GEMINI.md": "@docs/a.md", "docs/a.md": "See @./b.md", "docs/b.md": RULE },
    { ".github/a.md": RULE, [CONFIG]: { prompt: { context: { conventions: { rules: "a.md" } } } } },
    { "CLAUDE.md": `# AI-DLC and Spec-Driven Development\n\nRun /kiro-start.\n\n${RULE}` },
  ])("come from %j", async (files) => expect(await promptWith(files)).toContain("TABS"));

  test.each([
    { ".claude/rules/a.md": scoped("paths: db/**") },
    { ".cursor/rules/a.mdc": scoped("description: by hand") },
    { ".claude/skills/a/CLAUDE.md": RULE },
    { "AGENTS.md": RULE, "AGENTS.override.md": "Prefer spaces.\n" },
    { "CLAUDE.md": "Write `@a.md` to import.", "a.md": RULE },
    { "CLAUDE.md": "@a.md", "a.md": RULE, ".gitignore": "a.md" },
    { ".anyagent/commands/apply.md": "# Apply\n\nVerify the tests of the kiln, with TABS.\n" },
    { "CLAUDE.md": "# AI-DLC and Spec-Driven Development\n\nRun /kiro-start with TABS.\n" },
    { "AGENTS.md": `<!-- OPENSPEC:START -->\n# Steps\n\n${RULE}<!-- OPENSPEC:END -->\n` },
    { "constitution.md": "# Rules\n\n## [RULE_NAME]\n\n[RULE_TEXT] TABS\n\n## More\n<!-- Example: TABS -->\n" },
    { "openspec/config.yaml": "schema: spec-driven\n\n# Example: TABS\n" },
  ])("do not come from %j", async (files) => expect(await promptWith(files)).not.toContain("TABS"));
});

describe("words", () => {
  const filler = Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [`f${n}.md`, `# F\n\n${`Plain words ${n}0 fill a tree. `.repeat(300)}`]),
  );
  test.each([
    ["2.4.9", "Glaze 9.4.2 runs.", "Glaze v2.4.9 holds."],
    ["glaze 2.4", "Glaze 4.2 runs.", "Glaze 2.4 holds."],
    ["C# kiln", "The Go kiln.", "The C# kiln is old."],
    ["k8s", "It has 8 shelves.", "It runs on K8s."],
    ["kiln-7", "KILN-6 is cold.", "KILN-7 is warm today."],
    ["가마", "물레는 빠르다.", "가마는 뜨겁다."],
    ["窑", "陶土很软。", "这座窑很热。"],
    ["ceramica", "El horno quema.", "La cerámica dura."],
    ["crème", "Le four chauffe.", "La creme sèche."],
  ])("%s is found, in a tree too large to be parsed whole", async (query, wrong, right) => {
    const { search } = await project({ ...filler, "a.md": `# N\n\n${wrong}\n`, "b.md": `# N\n\n${right}\n` });
    expect((await search(query)).hits[0].file).toBe("b.md");
  });

  test("an alias, a heading's own anchor and a partial are followed", async () => {
    const { context, search, warnings } = await project({
      "tasks.md": "- [ ] T1 Keep [it](d.mdx#heat) and [[Firing]]\n",
      "d.mdx": 'import P from "./_p.mdx";\n\n# D\n\n## Upper bounds {#heat}\n\nNine.\n',
      "_p.mdx": "Twopence.\n",
      "e.md": "---\naliases: [Firing]\n---\n# E\n\nTwice.\n",
    });
    const { items } = await context(["tasks.md#T1"]);
    expect(items.flatMap(({ sections }) => sections).find(({ cited_by }) => cited_by).body).toBe("Nine.");
    expect(items.find(({ file }) => file === "e.md").via).toBe("link");
    expect((await context(["d.mdx"])).items.map(({ file }) => file)).toContain("_p.mdx");
    expect((await search("firing")).hits.map(({ file }) => file)).toContain("e.md");
    expect(warnings).toEqual([]);
  });

  test("a hit says that its spec is superseded, and a question that its best passage had no room", async () => {
    const cwd = folder({
      "0001-a.md": "# A\n\nCones bend.\n",
      "0002-b.md": "---\nsupersedes: 1\n---\n# B\n\nUse a probe.\n",
      "k.md": "# K\n\nA shelf is flat.\n",
      "log.md": `# Log\n\n\`\`\`\n${"shelf heat 1200\n".repeat(3000)}\`\`\`\n`,
    });
    expect(await cliText("search cones", { cwd })).toContain("(superseded by 0002-b.md)");
    expect((await cli(["prompt", "--query", "shelf heat"], { cwd })).stderr).toContain("best passage, log.md:3-3004");
  });
});

describe("frames", () => {
  const rows = Array.from({ length: 90 }, (_, n) => `| ${n === 80 ? "zircon" : `clay${n}`} | fired at ${n} degrees |`);
  const files = {
    "t.md": `---\nid: T-1\nstatus: draft\n---\n# Bodies\n\n| name | note |\n|---|---|\n${rows.join("\n")}\n`,
    "f/spec.md": "# F\n",
    "f/api.yaml": "help: |\n  ```\n  zircon\n",
  };

  test("a header is one line, and under a mark stand only the lines that it names", async () => {
    const { context, prompt } = await project(files);
    const { context_markdown: text } = await prompt(await context([], { query: "zircon" }), { maxTokens: 1000 });
    expect(text).toContain('# File: t.md [T-1] "Bodies" (status: draft)\n[');
    const [, first, line] = /\| name \| note \|\n\[lines (\d+)-\d+\]\n(.*)/.exec(text);
    expect(line).toBe(files["t.md"].split("\n")[first - 1]);
    expect(text).toContain("````yaml\nhelp: |\n  ```\n  zircon\n````");
  });

  test("only a preset with the new renderer is stored in format 3, which opens again", async () => {
    const presets = { old: { user_template: "x", renderer: "cited" }, now: { extends: "default.answer" } };
    const cwd = folder({ [CONFIG]: { prompt: { presets } } });
    await cliText("presets --export out.json", { cwd });
    const exported = JSON.parse(readFileSync(join(cwd, "out.json"), "utf8"));
    expect(Object.fromEntries(exported.map(({ name, format_version }) => [name, format_version]))).toMatchObject({
      old: 2,
      now: 3,
    });
    expect(createRegistry(exported).get("now").renderer).toBe("compact");
  });

  test("a preset that names cited keeps its three lines", async () => {
    const { context, prompt } = await project(files);
    const preset = { name: "old", extends: "default.answer", renderer: "cited" };
    const bundle = await prompt(await context([], { query: "zircon" }), { preset });
    expect(bundle.context_markdown).toContain("<!-- T-1 -->\n# [T-1] Bodies\nStatus: draft\nFile: t.md\n");
  });
});

describe("agents", () => {
  const long = `# Kiln\n\n${Array.from({ length: 200 }, (_, n) => `## Shelf ${n}\n\n${`Kiln shelf ${n} holds pots. `.repeat(20)}`).join("\n\n")}`;
  const diff = `--- a/k.js\n+++ b/k.js\n@@ -0,0 +1,3000 @@\n${"+fire(kiln, shelf);\n".repeat(3000)}`;

  test("a blank optional argument is none", async () => {
    const { call } = await connect(folder({ "k.md": long }));
    const blanks = { seeds: [""], diff: "", base: null, terms: null, max_tokens: null };
    expect(await call("get_context", { query: "kiln", ...blanks })).toContain("holds pots");
    expect(await call("search_specs", { query: null })).toContain("wrong arguments");
  });

  test("VS Code's entry keeps every result within 8 KB", async () => {
    const cwd = folder({ "k.md": long });
    expect(await cliText("init agent copilot", { cwd })).toContain("wrote .github/mcp.json");
    const { args } = JSON.parse(readFileSync(join(cwd, ".vscode/mcp.json"), "utf8")).servers["iori-prompt"];
    const { call } = await connect(cwd, {}, { args: [CLI, "mcp", ...args.slice(-2)] });
    for (const [name, given] of [
      ["get_context", { query: "kiln" }],
      ["get_prompt", { diff }],
      ["search_specs", { query: "kiln", limit: 15 }],
      ["read_spec", { target: "k.md" }],
    ]) {
      const text = await call(name, given);
      expect([text.includes("holds pots"), Buffer.byteLength(text) < 8192], name).toEqual([true, true]);
    }
  });
});
