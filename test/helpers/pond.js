// A small project with two features, for the tests of the audit record.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadProject } from "iori-prompt/project";
import { repository, write } from "./index.js";

export const RECORD = "iori-prompt.audit.json";
export const SPEC = "specs/001-pond/spec.md";
export const LATER = "specs/002-deep/spec.md";

/** A spec whose first requirement is on line 5. */
export const specOf = (...rows) =>
  `# Spec\n\n## Requirements\n\n${rows.map((row, at) => `- **FR-00${at + 1}**: ${row}\n`).join("")}`;

export const POND = {
  [SPEC]: specOf("The pump MUST stop when the water is deeper than 90 cm.", "The lamp MUST glow at night."),
  "src/limits.js": "export const MAX_DEPTH = 90;\nexport const LAMP_HOUR = 20;\n",
  "src/sensor.js": "export function readDepth(pond) {\n  return pond.millimetres / 10;\n}\n",
  "src/pump.js": `import { MAX_DEPTH } from "./limits.js";
import { readDepth } from "./sensor.js";

export function stopPump(pond) {
  // The water must not overflow.
  if (readDepth(pond) > MAX_DEPTH) pond.pump.stop("full");
}

export function describePump(pond) {
  return pond.pump.name;
}
`,
  "src/loop.js": 'import { stopPump } from "./pump.js";\n\nexport function tick(pond) {\n  stopPump(pond);\n}\n',
  "src/lamp.js": "export function glowAtNight(lamp, hour) {\n  lamp.on = hour >= 20;\n}\n",
  "test/pump.test.js": 'it("stops", () => {\n  expect(stopPump(DEEP_POND)).toBe(undefined);\n});\n',
};

export const STOPS = { file: "src/pump.js", line: 6, quote: "readDepth(pond) > MAX_DEPTH" };
export const GLOWS = { file: "src/lamp.js", line: 2, quote: "hour >= 20" };
export const TESTED = { file: "test/pump.test.js", line: 2, quote: "stopPump(DEEP_POND)" };
export const PUMP = "001-pond#FR-001";
export const LAMP = "001-pond#FR-002";

export const verdict = (id, word, ...evidence) => ({
  id,
  demands: "",
  does: "It does so.",
  verdict: word,
  evidence,
  search: [],
});

export async function pond(files, ...verdicts) {
  const cwd = repository({ ...POND, ...files });
  const warnings = [];
  const project = await loadProject({ cwd, onWarning: (message) => warnings.push(message) });
  const { refused = [] } = verdicts.length > 0 ? await project.record(verdicts) : {};
  if (refused.length > 0) throw new Error(refused[0].reason);
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  return {
    cwd,
    project,
    warnings,
    read,
    edit: (file, from, to) => write(cwd, { [file]: read(file).replace(from, to) }),
    row: async (target = PUMP) => (await project.audit(target, { check: true })).requirements[0],
  };
}
