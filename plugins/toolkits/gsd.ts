import type { OpenFile, OutlineTask, Toolkit } from "../../src/index.js";

/** The value of a key of front matter, with the lines of a list under it. */
const fieldOf = (text: string, key: string) =>
  new RegExp(`^${key}:(.*(?:\\n +-.*)*)`, "m").exec(/^---\n(.*?)\n---/s.exec(text)?.[1] ?? "")?.[1]?.trim() ?? "";

/** A plan is done once it has a summary that reports no trouble, or once its own status closes it. */
function stateOfPlan(plan: string, open: OpenFile): { done: boolean; held?: string } {
  const summary = open(plan.replace(/PLAN\.md$/i, "SUMMARY.md"));
  const trouble = /blocked|halted|failed|partial|pending|in.progress|incomplete/.exec(
    fieldOf(summary ?? "", "status"),
  )?.[0];
  const isClosed = /^\W*(?:superseded|complete|done|cancell?ed)/.test(fieldOf(open(plan) ?? "", "status"));
  return { done: isClosed || (summary !== undefined && !trouble), held: trouble?.match(/blocked|halted/)?.[0] };
}

/** A plan's tasks are elements. They go by phase, and then by wave. */
function read(text: string, file: string, near: readonly string[], open: OpenFile): OutlineTask[] {
  const plan = file.replace(/^.*\//, "");
  const finished_by = plan.replace(/PLAN\.md$/i, "SUMMARY.md");
  const { done, held } = stateOfPlan(plan, open);
  const awaited = (done ? [] : (fieldOf(text, "depends_on").match(/\d[\d.-]*/g) ?? []))
    .flatMap((id) => near.filter((other) => other !== plan && `-${other}`.endsWith(`-${id}-PLAN.md`)))
    .find((other) => !stateOfPlan(other, open).done);
  const priority = 1000 * (Number.parseFloat(plan) || 0) + (Number.parseInt(fieldOf(text, "wave"), 10) || 0);
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  return Array.from(text.matchAll(/^<task[ >].*?<\/task>/gms), ({ 0: whole, index }, place) => {
    const name = /<(name|what-built|decision)>\s*([^\n]*?)(?:<\/\1>|\n)/.exec(whole)?.[2] ?? "";
    const [, number = place + 1, rest = name] = /^Task (\d+)\W*(.*)/.exec(name) ?? [];
    return {
      line: lineAt(index),
      end_line: lineAt(index + whole.length),
      label: `Task ${number}`,
      text: rest,
      done,
      held: held ?? (awaited && `waiting for ${awaited}`),
      priority,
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
  archives: ".planning/milestones",
} satisfies Toolkit;
