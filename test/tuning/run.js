// What each weight is worth on a folder of cases. CONTRIBUTING.md has the form of a case, and the flags.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { isTuned, tunableLibrary } from "./weights.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trees: { type: "string" },
    budgets: { type: "string", default: "8000" },
    cases: { type: "string", default: "" },
    only: { type: "string" },
    set: { type: "string", multiple: true },
  },
});
if (positionals.length !== 1) throw new Error("usage: npm run tune -- FOLDER [--trees FOLDER] [--only PATTERN]");
const from = (path) => resolve(process.env.INIT_CWD ?? ".", path);
const [folder, trees] = [from(positionals[0]), from(values.trees ?? positionals[0])];
const cases = readdirSync(folder)
  .filter((name) => name.endsWith(".jsonl"))
  .flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"))
  .filter((row) => new RegExp(values.cases).test(row))
  .map((row) => JSON.parse(row))
  .filter(({ needs, edits }) => needs?.length || edits?.length);

const { loadProject, numbers, outfile } = await tunableLibrary();
const scratch = mkdtempSync(join(tmpdir(), "iori-tuning-"));
const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" });

/** The case's tree. That of a commit is as it stood just before. */
function rootOf({ tree, repo, commit }) {
  if (tree) return join(trees, tree);
  const root = join(scratch, repo);
  if (mkdirSync(root, { recursive: true })) {
    const clone = join(trees, repo.replace("/", "+"), "repo");
    git(root, "init");
    writeFileSync(
      join(root, ".git/objects/info/alternates"),
      resolve(clone, git(clone, "rev-parse", "--git-path", "objects")),
    );
  }
  git(root, "update-ref", "--no-deref", "HEAD", `${commit}^`);
  git(root, "read-tree", "--reset", "HEAD");
  git(root, "clean", "-fdx");
  // A partial clone lacks some large files, which is no reason to stop.
  spawnSync("git", ["checkout-index", "-afu"], { cwd: root });
  return root;
}

const mean = (all) => (all.length > 0 ? all.reduce((sum, each) => sum + each, 0) / all.length : undefined);

function contextOf(project, { seed, list, ticked, query, diff, edits = [] }) {
  const seeds = ticked?.map((line) => `${list}#L${line}`) ?? (seed ? [seed] : []);
  return project
    .context(seeds, { query, diff, withCode: edits.length > 0 })
    .catch((error) => (error.code === "NOTHING_FOUND" ? undefined : Promise.reject(error)));
}

async function figuresOf(project, context, { needs = [], edits = [] }, changed, maxTokens) {
  if (!context) return { needs: 0 };
  const { context_items: items, metadata } = await project.prompt(context, { maxTokens: maxTokens || undefined });
  const has = (file, line) =>
    items.some((item) => item.file === file && item.start_line - 1 <= line && line <= item.end_line + 1);
  const meets = ({ file, lines: [first, last] }) => has(file, first) && has(file, last);
  const tests = changed.filter((file) => /(?:\b|_)(?:test|spec\.)|Tests?\b/.test(file) && !file.endsWith(".md"));
  const code = new Set(context.items.flatMap(({ file, role }) => (role === "code" ? file : [])));
  const aside = items.filter(({ file }) => code.has(file) && !changed.includes(file));
  return {
    needs: mean(needs.map(({ any }) => 100 * any.some(meets))),
    places: mean(edits.map(({ file, lines }) => mean(lines.map((line) => 100 * has(file, line))))),
    tests: mean(tests.map((file) => 100 * items.some((item) => item.file === file))),
    // About how many tokens are of files that the commit left alone.
    aside:
      changed.length > 0 ? aside.reduce((sum, item) => sum + item.end_offset - item.start_offset, 0) / 4 : undefined,
    tokens: metadata.tokens?.total,
  };
}

// A weight that is added is off at 0, and one that multiplies at 1, so both are tried.
const switchedOff = [...numbers]
  .filter(([name]) => isTuned(name) && new RegExp(values.only ?? "").test(name))
  .flatMap(([name, { value }]) => [0, 1].filter((to) => to !== value).map((to) => `${name}=${to}`));
const variants = ["", ...(values.set ?? switchedOff).filter(Boolean)];

function apply(variant) {
  for (const { value, set } of numbers.values()) set(value);
  for (const [name, to] of variant ? variant.split(",").map((pair) => pair.split("=")) : []) {
    if (!numbers.has(name)) throw new Error(`no such number: ${name}`);
    numbers.get(name).set(Number(to));
  }
}

const rows = [];
try {
  for (const each of cases) {
    const root = rootOf(each);
    const changed = each.commit
      ? git(root, "diff", "--name-only", "--diff-filter=M", "HEAD", each.commit).trim().split("\n")
      : [];
    const project = await loadProject({ root, config: false });
    for (const variant of variants) {
      apply(variant);
      const context = await contextOf(project, each);
      for (const budget of values.budgets.split(",").map(Number))
        rows.push({
          variant,
          source: each.repo ?? each.tree,
          ...(await figuresOf(project, context, each, changed, budget)),
        });
    }
  }
} finally {
  for (const path of [scratch, outfile]) rmSync(path, { recursive: true, force: true });
}

// Each repository counts the same, and every other one is in each half.
const sources = [...new Set(rows.map(({ source }) => source))].sort();
const figure = (variant, name, half) =>
  mean(
    sources
      .filter((_, at) => at % 2 === half)
      .flatMap(
        (source) =>
          mean(rows.flatMap((row) => (row.variant === variant && row.source === source ? (row[name] ?? []) : []))) ??
          [],
      ),
  );
const names = ["needs", "places", "tests", "aside", "tokens"].filter((name) =>
  rows.some((row) => row[name] !== undefined),
);
console.log(
  `${cases.length} cases. Each figure is for two halves of the repositories. After the first row, it is a change.`,
);
for (const variant of variants) {
  const shown = (name, half) =>
    ((figure(variant, name, half) ?? 0) - (variant ? (figure("", name, half) ?? 0) : 0)).toFixed(
      name === "tokens" || name === "aside" ? 0 : 1,
    );
  console.log(
    names.map((name) => `${name} ${shown(name, 0).padStart(5)} ${shown(name, 1).padStart(5)}`).join(" | "),
    variant,
  );
}
