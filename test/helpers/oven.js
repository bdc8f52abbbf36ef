// A finished project in Kiro's style, whose code has no markers.
import { commit, repository } from "./index.js";

export const HEAT = ".kiro/specs/heating/requirements.md";
export const ALARM = ".kiro/specs/door-alarm/requirements.md";

const HEATING = {
  [HEAT]: `# Requirements

### Requirement 1: Temperature

#### Acceptance Criteria

1. WHEN the target temperature is above 250 degrees THEN the oven SHALL refuse the target
2. WHEN preheating has reached the target THEN the oven SHALL ring the bell twice

### Requirement 2: Cleaning

#### Acceptance Criteria

1. WHILE the cleaning cycle runs the oven SHALL keep the latch locked
`,
  ".kiro/specs/heating/tasks.md": `- [x] 1. Check the target in \`setTarget\`
  - _Requirements: 1.1_
- [x] 2. Ring after preheating
  - _Requirements: 1.2_
- [x] 3. Write the cleaning cycle
  - _Requirements: 2.1_
`,
  "src/heater.js": `export function setTarget(oven, temperature) {
  if (temperature > 250) {
    throw new Error("refused: the target is too hot");
  }
  oven.target = temperature;
}
`,
  "src/preheat.js": "export function afterPreheating(oven) {\n  oven.bell.ring(2);\n}\n",
  "src/cleaning.js": "export function runCleaningCycle(oven) {\n  oven.latch.locked = true;\n  return 1;\n}\n",
  "test/heater.test.js":
    'it("refuses a target temperature of 251 degrees", () => {\n  throws(() => setTarget(oven, 251));\n});\n',
};

const DOOR = {
  [ALARM]: `# Requirements

### Requirement 1: Open door

#### Acceptance Criteria

1. WHEN the door stays open for 30 seconds THEN the oven SHALL sound the buzzer
`,
  ".kiro/specs/door-alarm/tasks.md":
    "- [x] 1. Watch the door\n  - _Requirements: 1.1_\n- [ ] 2. Add a snooze button in `src/snooze.js`\n- [ ] 3. Update README.md\n",
  "src/door.js": "export function watchDoor(door, buzzer) {\n  if (door.openSeconds >= 30) buzzer.sound();\n}\n",
};

const OLDER = { "src/pad.js": 'export function padLeft(text, width) {\n  return text.padStart(width, " ");\n}\n' };

export const OVEN = { ...OLDER, ...HEATING, ...DOOR };

export const ovenRepository = () => commit(commit(repository(OLDER), HEATING), DOOR);

/** The file with one edit. */
export const edited = (file, from, to) => ({ [file]: OVEN[file].replace(from, to) });
