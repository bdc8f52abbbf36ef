import type { Toolkit } from "../../src/index.js";

const keys = {
  id: "id",
  status: "status",
  after: "dependencies",
  parent: "parent_task_id",
  order: ["priority", "ordinal"],
};

export default {
  name: "backlog.md",
  home: "**/{backlog,.backlog}/{tasks,completed,drafts}",
  requirements: { headings: "Acceptance Criteria" },
  tasks: {
    cards: [
      { ...keys, files: "**/{backlog,.backlog}/{tasks,completed}", finished: "completed" },
      // Its folder can have another name.
      { ...keys, files: "tasks", has: "created_date" },
    ],
    carries: ["documentation", "references", "modified_files"],
  },
  links: ["documentation", "references"],
  secondary: "**/drafts/*",
  stock: [{ block: "<!-- BACKLOG.MD (?:MCP )?GUIDELINES START -->.*?<!-- BACKLOG.MD (?:MCP )?GUIDELINES END -->" }],
} satisfies Toolkit;
