import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { rareWord, writer } from "./prose.js";

const HEADINGS = [
  "Summary",
  "Background",
  "Inputs",
  "Outputs",
  "Constraints",
  "Errors",
  "Acceptance Criteria",
  "Notes",
];

/** A ContextBundle with eight sections a spec. */
export function contextBundle(specs) {
  const items = Array.from({ length: specs }, (_, n) => {
    const { block } = writer(n, n % 3 === 0);
    const sections = HEADINGS.map((heading) => ({
      rule_id: heading.toLowerCase().replace(" ", "_"),
      heading: `## ${heading}`,
      level: 2,
      body: `${block()}\n\n${block()}`,
    }));
    return { id: `IF-${n}`, file: `specs/IF-${n}.md`, kind: "", scope: "", role: "if", sections };
  });
  return { seed_ids: ["IF-1"], items };
}

export const questionNumber = (n) =>
  `When is a ${rareWord(900 + 7 * n)} request retried after its ${rareWord(120 + n)} token expires?`;

const numbered = (n, width) => `${n}`.padStart(width, "0");
const subjectOf = (n) => `${rareWord(100 + ((n * 37) % 1500))}-${rareWord(n % 40)}`;
const featureOf = (n) => `${numbered(n + 1, 3)}-${subjectOf(n)}`;
const recordOf = (n) => `${numbered(n + 1, 4)}-${subjectOf(n)}.md`;

/** The files of one subject: a spec-kit feature, an OpenSpec capability with an archived change, a record, and code. */
export function filesOf(n, subjects) {
  const { random, phrase, name, rows, block, sections } = writer(n, n % 3 === 2);
  const [folder, capability] = [`specs/${featureOf(n)}`, `${subjectOf(n)}-${n}`];
  const change = `openspec/changes/archive/2030-01-${numbered(1 + (n % 28), 2)}-add-${capability}`;
  const others = () =>
    `See plan.md, data-model.md, [${phrase(2)}](../${featureOf((n + 1 + random(5)) % subjects)}/spec.md) and [the glossary](../../docs/glossary.md).`;
  const document = (title, size) =>
    `# ${title}: ${phrase(3)}\n\n${others()}\n\n## Summary\n\n${block()}\n\n${sections(size)}`;
  const requirements = (count) =>
    rows(
      count,
      () =>
        `### Requirement: ${phrase(3)}\n\n${phrase(20)}\n\n${rows(2, () => `#### Scenario: ${phrase(3)}\n\n- **WHEN** ${phrase(8)}\n- **THEN** ${phrase(9)}\n`)}`,
    );
  const task = (t) =>
    `- [${t < 12 ? "x" : " "}] T${numbered(t, 3)} [US${1 + random(4)}] ${phrase(9)} in src/${capability}/${name()}.ts (FR-${numbered(1 + random(24), 3)})`;
  const stories = rows(
    4,
    (s) =>
      `### User Story ${s} - ${phrase(3)}\n\n${phrase(40)}\n\n${rows(3, (c) => `${c}. **Given** ${phrase(7)}, **Then** ${phrase(8)}`)}\n`,
  );
  return {
    [`${folder}/spec.md`]: `${document("Feature", 3)}\n## User Scenarios\n\n${stories}\n## Requirements\n\n${rows(24, (r) => `- **FR-${numbered(r, 3)}**: ${phrase(18)}`)}\n`,
    [`${folder}/plan.md`]: document("Plan", 12),
    [`${folder}/data-model.md`]: document("Data model", n % 10 === 0 ? 70 : 12),
    [`${folder}/research.md`]: document("Research", 14),
    [`${folder}/tasks.md`]: `# Tasks\n\n${others()}\n\n${rows(5, (p) => `## Phase ${p}\n\n${rows(8, (t) => task(8 * p + t - 8))}\n`)}`,
    [`${folder}/contracts/api.yaml`]: `openapi: 3.0.0\npaths:\n${rows(12, (p) => `  /${name()}/${p}:\n    get:\n      summary: ${phrase(8)}`)}\n`,
    [`openspec/specs/${capability}/spec.md`]: `# ${capability}\n\n## Purpose\n\n${phrase(30)}\n\n## Requirements\n\n${requirements(12)}`,
    [`${change}/proposal.md`]: `## Why\n\n${block()}\n\n## What Changes\n\n${sections(3)}`,
    [`${change}/tasks.md`]: `## 1. Work\n\n${rows(14, (t) => `- [x] 1.${t} ${phrase(10)}`)}\n`,
    [`${change}/specs/${capability}/spec.md`]: `## ADDED Requirements\n\n${requirements(6)}`,
    [`docs/decisions/${recordOf(n)}`]: `---\nstatus: accepted\ndate: 2030-01-01\ntags: [${name()}]\n---\n# ${phrase(4)}\n\nFor [the feature](../../${folder}/spec.md).\n\n${sections(6)}`,
    ...Object.fromEntries(
      Array.from({ length: 20 }, (_, file) => [
        `src/${capability}/${["api", "core", "test"][file % 3]}/${name()}.ts`,
        block(),
      ]),
    ),
  };
}

export function commitAll(root) {
  const author = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"];
  for (const args of [["init"], ["add", "--all"], ["commit", "--message", "Start"]])
    execFileSync("git", [...author, ...args], { cwd: root, stdio: "ignore" });
  return root;
}

/** A repository with so many specs, ten to a subject, and hubs that link to them all. Every third subject is Japanese. */
export function writeTree(root, specs) {
  const subjects = specs / 10;
  const { rows, phrase, sections } = writer(-1);
  const hubs = {
    ".gitignore": "node_modules\ndist\n*.log\n.env*\n",
    "README.md": `# Project\n\n${rows(subjects, (n) => `- [${featureOf(n - 1)}](specs/${featureOf(n - 1)}/spec.md)`)}\n`,
    "docs/glossary.md": `# Glossary\n\n| term | meaning |\n|---|---|\n${rows(150, (n) => `| ${rareWord(100 + 9 * n)} | ${phrase(10)} [why](decisions/${recordOf(n % subjects)}) |`)}\n`,
    ".specify/memory/constitution.md": `# Constitution\n\n${sections(10)}`,
  };
  for (let n = -1; n < subjects; n++) {
    for (const [file, text] of Object.entries(n < 0 ? hubs : filesOf(n, subjects))) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      writeFileSync(join(root, file), text);
    }
  }
  return commitAll(root);
}

/** A flat folder of numbered proposals. Each one cites a few others, and the early ones are cited most. */
export function writeRecords(root, count) {
  mkdirSync(join(root, "records"), { recursive: true });
  for (let n = 1; n <= count; n++) {
    const { random, phrase, rows, sections } = writer(n);
    const other = () => Math.ceil(count ** (random(1000) / 1000));
    const link = (to) => `${phrase(12)} [REC-${to}](./rec-${to}.md), as REC-${other()} has it.\n`;
    const head = `---\nrec: ${n}\ntitle: ${phrase(4)}\nstatus: Final\nrequires: ${other()}, ${other()}\n---\n`;
    const text = `${head}\n## Abstract\n\n${rows(5, () => link(other()))}\n${sections(12)}`;
    writeFileSync(join(root, "records", `rec-${n}.md`), text);
  }
  return commitAll(root);
}
