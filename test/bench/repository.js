// A repository that is mostly code, with the history of a team that ticks its tasks as it goes.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesOf } from "./generate.js";
import { writer } from "./prose.js";

const [SUBJECTS, MODULES, COMMITS] = [30, 122, 10_000];

function moduleOf({ random, phrase, name, rows }) {
  const step = () => `  const ${name()} = await ${name()}(${name()}, "${phrase(2)}");`;
  const cites = () => (random(8) ? "" : ` FR-${`${1 + random(24)}`.padStart(3, "0")}`);
  const exported = () =>
    `/** ${phrase(10)}${cites()} */\nexport async function ${name()}(${name()}) {\n${rows(3 + random(12), step)}\n}\n`;
  return `${rows(4, () => `import { ${name()} } from "./${name()}.js";`)}\n\n${rows(2 + random(7), exported)}\n`;
}

/** About 4,000 files and 10,000 commits. Every tenth commit ticks a task. */
export function writeRepository(root) {
  const files = new Map();
  const features = Array.from({ length: SUBJECTS }, (_, n) => {
    const own = Object.entries(filesOf(n, SUBJECTS));
    const folder = own.at(-1)[0].split("/", 2).join("/");
    const prose = writer(1000 + n);
    for (const [file, text] of own) if (!file.startsWith("src/")) files.set(file, text);
    const code = Array.from({ length: MODULES }, (_, m) => `${folder}/${prose.name()}${m}${m % 4 ? "" : ".test"}.ts`);
    for (const file of code) files.set(file, moduleOf(prose));
    return { list: own.find(([file]) => file.endsWith("/tasks.md"))[0], code };
  });
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (n, changed) =>
    `commit refs/heads/main\ncommitter bench <bench@example.invalid> ${1.9e9 + n} +0000\n${data(`Step ${n}`)}${changed.map((file) => `M 644 inline ${file}\n${data(files.get(file))}`).join("")}\n`;
  const stream = [commit(0, [...files.keys()])];
  const { random } = writer(-2);
  for (let n = 1; n < COMMITS; n++) {
    const { list, code } = features[Math.floor((n * SUBJECTS) / COMMITS)];
    const changed = [code[random(MODULES)], code[random(MODULES)]];
    for (const file of changed) files.set(file, `${files.get(file)}// Step ${n}\n`);
    const ticks = n % 10 === 0 && files.get(list).split("[ ]").length > 5;
    if (ticks) files.set(list, files.get(list).replace("[ ]", "[x]"));
    stream.push(commit(n, ticks ? [...changed, list] : changed));
  }
  mkdirSync(root);
  const git = (args, input) => execFileSync("git", args, { cwd: root, input, stdio: ["pipe", "ignore", "ignore"] });
  git(["init", "--initial-branch", "main"]);
  git(["fast-import"], stream.join(""));
  git(["reset", "--hard"]);
  return root;
}

/** So many requirements, twenty to a feature, with two source files for each requirement. */
export function writeAudited(root, count, filesOfFeature = 40) {
  for (let feature = 0; feature < count / 20; feature++) {
    const prose = writer(2000 + feature);
    const [specs, code] = ["specs", "src"].map((top) => join(root, top, `${100 + feature}-${prose.name()}`));
    for (const folder of [specs, code]) mkdirSync(folder, { recursive: true });
    const rows = Array.from({ length: 20 }, (_, n) => `- **FR-${101 + n}**: The system MUST ${prose.phrase(14)}`);
    writeFileSync(join(specs, "spec.md"), `# Requirements\n\n${rows.join("\n")}\n`);
    for (let n = 0; n < filesOfFeature; n++) writeFileSync(join(code, `${prose.name()}${n}.ts`), moduleOf(prose));
  }
  return root;
}
