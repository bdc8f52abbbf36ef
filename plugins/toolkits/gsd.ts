import type { OutlineTask, Toolkit } from "../../src/index.js";

/** A plan's tasks are elements. They are done once the plan has its summary. */
function read(text: string, file: string, near: readonly string[]): OutlineTask[] {
  const finished_by = file.replace(/^.*\//, "").replace(/PLAN\.md$/i, "SUMMARY.md");
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  return Array.from(text.matchAll(/^<task[ >].*?<\/task>/gms), ({ 0: whole, index }, place) => {
    const name = /<(name|what-built|decision)>\s*([^\n]*?)(?:<\/\1>|\n)/.exec(whole)?.[2] ?? "";
    const [, number = place + 1, rest = name] = /^Task (\d+)\W*(.*)/.exec(name) ?? [];
    return {
      line: lineAt(index),
      end_line: lineAt(index + whole.length),
      label: `Task ${number}`,
      text: rest,
      done: near.includes(finished_by),
      finished_by,
    };
  });
}

export default {
  name: "gsd",
  features: [".planning/phases/*", ".planning/quick/*", ".planning/milestones/*-phases/*"],
  home: ".planning",
  requirements: { files: "*requirements.md", scope: "project" },
  tasks: { files: "*-plan.md", read, carries: "requirements" },
  directions: ".*/get-shit-done",
  secondary: [
    "*{summary,context,log,review,security,verification,validation,uat,audit,roadmap}.md",
    "{state,milestones,retrospective}.md",
    "research",
  ],
  archives: ".planning/milestones/*-phases",
} satisfies Toolkit;
