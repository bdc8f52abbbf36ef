import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import nodeModule from "node:module";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildPromptBundle } from "../../dist/index.js";
import { countTokens } from "../../dist/tokenizer.js";
import { contextBundle, questionNumber, writeRecords, writeTree } from "./generate.js";
import { writeAudited, writeRepository } from "./repository.js";
import { serve } from "./serve.js";
import { linksIn, workIn } from "./work.js";

const CLI = resolve(import.meta.dirname, "../../dist/cli.cjs");
const EXAMPLE = resolve(import.meta.dirname, "../../docs/example");
const REPOMIX = resolve(import.meta.dirname, "node_modules/repomix/bin/repomix.cjs");
const MINISEARCH = resolve(import.meta.dirname, "minisearch.js");
const INSTANT_AUDIT = resolve(import.meta.dirname, "instant-audit.js");
const scratch = mkdtempSync(join(tmpdir(), "iori-bench-"));
// Extra certificates make every Node start slowly, which would flatter the ratios.
const { NODE_EXTRA_CA_CERTS: _certificates, NODE_OPTIONS: _options, ...inherited } = process.env;
const env = { ...inherited, TMPDIR: scratch };

function node(args, cwd = scratch, input = "") {
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, input, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stderr}`);
  return stderr;
}

const median = (all) => all.toSorted((a, b) => a - b)[all.length >> 1];

/** The median milliseconds of each side. They take turns, so that a busy moment slows both. */
function race(rounds, ...sides) {
  const times = sides.map(() => []);
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    for (const [index, side] of sides.entries()) {
      const start = performance.now();
      side();
      if (round >= 0) times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}

const shown = (milliseconds) => `${Number(milliseconds.toPrecision(3))} ms`;

function report(work, [ours, theirs], limit, aim) {
  const ratio = ours / theirs;
  const verdict = ratio <= aim ? "aim met" : ratio <= limit ? "within the limit" : "OVER THE LIMIT";
  console.log(`${work}\n  ${shown(ours)} / ${shown(theirs)} = ${ratio.toFixed(2)}`);
  console.log(`  limit ${limit}, aim ${aim}: ${verdict}`);
  if (ratio > limit) process.exitCode = 1;
}

function reportPeak(args, cwd) {
  const probe = join(scratch, "peak.cjs");
  writeFileSync(probe, 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));');
  const peak = Math.round(/peak (\d+)/.exec(node(["--require", probe, ...args], cwd))[1] / 1024);
  console.log(`  ${peak} MiB at its peak, must be under 500: ${peak < 500 ? "met" : "OVER THE LIMIT"}`);
  if (peak >= 500) process.exitCode = 1;
}

const QUESTION = questionNumber(100);
const trees = new Map();

function treeOf(specs) {
  if (!trees.has(specs)) trees.set(specs, writeTree(join(scratch, `${specs}`), specs));
  return trees.get(specs);
}

/** Repomix is given the Markdown alone, and not the code beside it. */
async function besideRepomix(name, root, isGenerated = true) {
  const work = Object.entries(await workIn(root));
  const [theirs, ...ours] = race(
    7,
    () => node([REPOMIX, "--include", "**/*.md", "--output", join(scratch, "packed.xml")], root),
    ...work.map(
      ([, { args, input }]) =>
        () =>
          node([CLI, "prompt", ...args, "--max-tokens", "8000"], root, input),
    ),
  );
  for (const [place, [kind]] of work.entries())
    report(
      `a ${kind} at 8,000 tokens in ${name} / Repomix`,
      [ours[place], theirs],
      kind === "diff" && !isGenerated ? 0.5 : 0.39,
      0.2,
    );
}

const packAll = (root) => node([REPOMIX, "--output", join(scratch, "packed.xml")], root);

/** Here Repomix packs the code too. */
async function withCode(name, root, isGenerated = true) {
  const task = [CLI, "prompt", ...(await workIn(root)).task.args, "--with-code", "--max-tokens", "16000"];
  const whole = [CLI, "trace", "--output", join(scratch, "trace.txt")];
  const { place, requirement } = await linksIn(root);
  const traces = [place, requirement].map((target) => [CLI, "trace", target]);
  const [theirs, ours, ofAll, ofPlace, ofRequirement, ofStatus] = race(
    9,
    () => packAll(root),
    ...[task, whole, ...traces, [CLI, "status"]].map((args) => () => node(args, root)),
  );
  report(`a task with its code at 16,000 tokens in ${name} / Repomix`, [ours, theirs], isGenerated ? 0.2 : 0.25, 0.15);
  reportPeak(task, root);
  report(`a trace of all of ${name} / that task`, [ofAll, ours], 2, 1.5);
  report(`the trace of a place in ${name} / Repomix`, [ofPlace, theirs], 0.15, 0.1);
  reportPeak(traces[0], root);
  report(`the trace of a requirement in ${name} / Repomix`, [ofRequirement, theirs], 0.27, 0.2);
  reportPeak(traces[1], root);
  report(`status in ${name} / Repomix`, [ofStatus, theirs], 0.5, 0.3);
}

/** An agent's stop, with nothing changed and with ten files changed. */
function ofHook(root, more = "", limit = 0.2) {
  let session = 0;
  const send = (hook_event_name) =>
    node([CLI, "hook", "claude"], root, JSON.stringify({ session_id: `${scratch} ${session}`, hook_event_name }));
  send("SessionStart");
  report(
    "the hook with nothing changed / node -e 0",
    race(
      31,
      () => send("Stop"),
      () => node(["-e", "0"]),
    ),
    4,
    3,
  );
  const files = execFileSync("git", ["ls-files", "src"], { cwd: root, encoding: "utf8" }).split("\n").slice(0, 10);
  const startAndEdit = () => {
    session++;
    send("SessionStart");
    for (const path of files.map((file) => join(root, file)))
      writeFileSync(path, readFileSync(path, "utf8").replace(/^ +const /m, `  step(${session});\n$&`));
  };
  const [, ...times] = race(
    7,
    startAndEdit,
    () => send("Stop"),
    () => packAll(root),
  );
  report(`the hook with ten files changed ${more}/ Repomix`, times, limit, 0.15);
}

const BENCHMARKS = {
  startup() {
    const context = contextBundle(10);
    const tokens = countTokens(buildPromptBundle(context).context_markdown);
    const input = JSON.stringify(context);
    const [bare, plain, configured] = race(
      101,
      () => node(["-e", "0"]),
      () => node([CLI, "prompt"], scratch, input),
      () => node([CLI, "prompt"], EXAMPLE, input),
    );
    // Node keeps compiled code between runs from 22.8 on.
    const limits = "enableCompileCache" in nodeModule ? [2.2, 2.8] : [3.4, 4.3];
    report(`prompt on a ContextBundle of ${tokens} tokens / node -e 0`, [plain, bare], limits[0], 1.5);
    report("the same with a config and a preset folder", [configured, bare], limits[1], 1.8);
  },

  small: () => besideRepomix("130 specs", treeOf(130)),
  large: () => besideRepomix("1,000 specs", treeOf(1000)),

  records() {
    const root = writeRecords(join(scratch, "records"), 1000);
    const times = race(
      7,
      () => node([CLI, "prompt", "7"], root),
      () => packAll(root),
    );
    report("one of 1,000 records in a flat folder that cite each other / Repomix", times, 0.33, 0.2);
  },

  async code() {
    const root = writeRepository(join(scratch, "code"));
    await withCode("4,000 files", root);
    ofHook(root);
  },

  async secret() {
    const root = writeTree(join(scratch, "secret"), 130);
    const { args } = (await workIn(root)).task;
    appendFileSync(join(root, args[0].split("#")[0]), `\nToken: ghp_${"aB3xY9".repeat(6)}\n`);
    const times = race(
      7,
      () => node([CLI, "prompt", ...args, "--max-tokens", "8000"], root),
      () => node([REPOMIX, "--include", "**/*.md", "--output", join(scratch, "packed.xml")], root),
    );
    report("a task in 130 specs, one of whose chosen files has a secret / Repomix", times, 0.45, 0.25);
  },

  audit() {
    const [large, small] = [5000, 500].map((count) => writeAudited(join(scratch, `audit-${count}`), count));
    const timeOf = (work) => {
      const start = performance.now();
      work();
      return performance.now() - start;
    };
    // One run of the large one takes minutes, so it is timed once, with its peak.
    const times = [timeOf(() => reportPeak([INSTANT_AUDIT], large)), ...race(1, () => node([INSTANT_AUDIT], small))];
    report("an audit of 5,000 requirements with an instant model / of 500", times, 15, 10);
  },

  check() {
    const root = writeAudited(join(scratch, "checked"), 500, 80);
    node([INSTANT_AUDIT], root);
    const times = race(
      5,
      () => node([CLI, "audit", "--check"], root),
      () => packAll(root),
    );
    report("audit --check on 500 requirements and 2,000 files / Repomix", times, 0.45, 0.3);
  },

  recorded() {
    const root = writeAudited(join(scratch, "recorded"), 1000, 80);
    node([INSTANT_AUDIT], root);
    execFileSync(
      "sh",
      ["-c", "git init -q && git add . && git -c user.name=b -c user.email=b@example.invalid commit -qm all"],
      { cwd: root },
    );
    ofHook(root, "and 1,000 verdicts ", 0.25);
  },

  conflicts() {
    const root = writeAudited(join(scratch, "conflicts"), 1500);
    const times = race(
      5,
      () => node([CLI, "conflicts", "174", "--dry-run"], root),
      () => packAll(root),
    );
    report("conflicts --dry-run for one feature among 1,500 requirements / Repomix", times, 0.3, 0.2);
  },

  question() {
    const times = race(
      7,
      () => node([CLI, "prompt", "--query", QUESTION], treeOf(1000)),
      () => node([MINISEARCH, QUESTION], treeOf(1000)),
    );
    report("a question on 1,000 specs / a MiniSearch index of them, and a search", times, 0.44, 0.2);
  },

  async server() {
    const root = treeOf(1000);
    const [cold] = race(7, () => node([CLI, "search", QUESTION], root));
    const { search, close } = await serve(CLI, root, env);
    const timeOf = async (query) => {
      const start = performance.now();
      await search(query);
      return performance.now() - start;
    };
    await search(QUESTION);
    const [fresh, again] = [[], []];
    for (let round = 0; round < 15; round++) {
      fresh.push(await timeOf(questionNumber(round)));
      again.push(await timeOf(questionNumber(round)));
    }
    report(
      "a search in a running server, on files that it has parsed / a cold one, on 1,000 specs",
      [median(again), cold],
      0.15,
      0.1,
    );
    console.log(
      `  with new words, whose files it must parse: ${shown(median(fresh))} = ${(median(fresh) / cold).toFixed(2)}`,
    );
    await close();
  },

  async memory() {
    const root = writeTree(join(scratch, "edited"), 100);
    const { search, heapMiB, close } = await serve(CLI, root, env);
    const sizes = [];
    for (let call = 1; call <= 2000; call++) {
      if (call % 10 === 0) appendFileSync(join(root, "docs/glossary.md"), `\nEdit ${call}.\n`);
      await search(questionNumber(call % 50));
      if (call % 500 === 0) sizes.push(await heapMiB());
    }
    const isFlat = sizes.at(-1) < 1.1 * sizes[0];
    console.log(
      `a server's heap after each 500 of 2,000 searches, with 200 edits, on 100 specs\n  ${sizes.join(", ")} MiB: ${isFlat ? "flat" : "OVER THE LIMIT"}`,
    );
    if (!isFlat) process.exitCode = 1;
    await close();
  },

  build() {
    // Through JSON, so that each text is flat, as one that was read from a file is.
    const context = JSON.parse(JSON.stringify(contextBundle(100)));
    const plainJoin = () =>
      context.items.flatMap(({ sections }) => sections.map(({ heading, body }) => `${heading}\n${body}`)).join("\n\n");
    report(
      "buildPromptBundle on 800 sections / a plain join",
      race(501, () => buildPromptBundle(context), plainJoin),
      5,
      2,
    );
  },

  scale() {
    const [large, small] = [10_000, 1000].map(treeOf);
    const question = [CLI, "prompt", "--query", QUESTION];
    const times = race(
      5,
      () => node(question, large),
      () => node(question, small),
    );
    report("a question on 10,000 specs / on 1,000", times, 8, 4);
    reportPeak(question, large);
  },
};

console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]?.model}`);
try {
  // Any other argument is the path of a tree, with "code:" before it to measure a task with its code. npm runs a script in the package's folder.
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS))
    await (Object.hasOwn(BENCHMARKS, name)
      ? BENCHMARKS[name]()
      : (name.startsWith("code:") ? withCode : besideRepomix)(
          name,
          resolve(process.env.INIT_CWD ?? ".", name.replace(/^code:/, "")),
          false,
        ));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
