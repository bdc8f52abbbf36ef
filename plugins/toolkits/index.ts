import type { Toolkit } from "../../src/index.js";
import agentOs from "./agent-os.js";
import backlog from "./backlog.js";
import bmad from "./bmad.js";
import claudeCode from "./claude-code.js";
import conductor from "./conductor.js";
import copilot from "./copilot.js";
import cursor from "./cursor.js";
import gemini from "./gemini.js";
import gsd from "./gsd.js";
import kiro from "./kiro.js";
import openspec from "./openspec.js";
import otherAgents from "./other-agents.js";
import specKit from "./spec-kit.js";
import specKitty from "./spec-kitty.js";
import taskMaster from "./task-master.js";

export const BUILT_IN_TOOLKITS: readonly Toolkit[] = [
  specKit,
  kiro,
  openspec,
  bmad,
  conductor,
  backlog,
  taskMaster,
  gsd,
  specKitty,
  agentOs,
  claudeCode,
  copilot,
  cursor,
  gemini,
  otherAgents,
];
