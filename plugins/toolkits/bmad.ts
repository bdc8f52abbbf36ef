import type { FileStatus, OpenFile, OutlineTask, Toolkit } from "../../src/index.js";

/** The stories that have no file of their own yet. */
function stories(rows: readonly string[], near: readonly string[]): OutlineTask[] {
  const starts = rows.flatMap((row, at) => (/^ {0,2}- /.test(row) ? at : []));
  return starts.flatMap((start, place) => {
    const end = starts[place + 1] ?? rows.length;
    const field = (key: string) =>
      new RegExp(`^[ -]*${key}: *["']?(.*?)["']? *$`, "m").exec(rows.slice(start, end).join("\n"))?.[1] ?? "";
    const label = field("id");
    const isBegun = near.some((file) => file.startsWith(`stories/${label}-`));
    return label === "" || isBegun
      ? []
      : { line: start + 1, end_line: end, label, text: field("title"), done: field("status") === "done" };
  });
}

/** A spec may list its steps as `FILE` -- ACTION, with no box. Its own status then says whether they are done. */
function steps(rows: readonly string[]): OutlineTask[] | undefined {
  const start = rows.findIndex((row) => /^## Tasks\b/.test(row));
  const end = rows.findIndex((row, at) => at > start && /^## |^\*\*Acceptance/.test(row));
  const own = start < 0 ? [] : rows.slice(start, end < 0 ? undefined : end);
  const done = rows.slice(0, start).some((row) => /^status: *["']?(?:done|in-review)/.test(row));
  const found = own.flatMap((row, at) =>
    /^- `.+ -- /.test(row)
      ? { line: start + at + 1, end_line: start + at + 1, label: "", text: row.slice(2), done }
      : [],
  );
  return found.length > 0 && !own.some((row) => /^- \[.\]/.test(row)) ? found : undefined;
}

/** Each story of `sprint-status.yaml`, in its order. A story that is under way goes first, and then one that is ready. */
function sprintOf(text: string) {
  return text.split("\n").flatMap((row, at) => {
    const [, key, status = ""] =
      /^\s+["']?(\d+[a-z]?-\d[\w.-]*)["']?: *["']?([^#"\n]*?)["']? *(?:#.*)?$/.exec(row) ?? [];
    return key ? { key, status, line: at + 1, priority: priorityOf(status, at) } : [];
  });
}

const priorityOf = (status: string, order: number) =>
  1e9 * (/progress/i.test(status) ? 0 : /ready|approved/i.test(status) ? 1 : 2) + order;

/** The stories of the sprint that have no file yet. */
const unwritten = (text: string, near: readonly string[]): OutlineTask[] =>
  sprintOf(text).flatMap(({ key, status, line, priority }) => {
    const number = /^\w+-\w+-?/.exec(key)?.[0] ?? key;
    if (
      near.some((file) =>
        file
          .replace(/^stories\//, "")
          .replace(/\.md$/, "-")
          .startsWith(number),
      )
    )
      return [];
    const done = /^(?:done|won'?t|cancel|supersed)/.test(status);
    return {
      line,
      end_line: line,
      label: key,
      text: `(${status})`,
      done,
      held: /review|blocked|deferred/.exec(status)?.[0],
      priority,
    };
  });

/** The sprint's file knows best. Without one, a story has a line or a section for its status. */
function status(text: string, file: string, open: OpenFile): FileStatus | undefined {
  if (!file.endsWith(".md")) return undefined;
  const stem = file.replace(/^.*\/|\.md$/g, "");
  const ofSprint = sprintOf(open("sprint-status.yaml") ?? open("../sprint-status.yaml") ?? "").find(
    ({ key }) => key === stem,
  );
  const own = /^(?:## Status\s*\n|[#* ]*Status[*: ]*:)[\s*"']*(.+?)[*"' ]*$/im.exec(text)?.[1];
  const [epic = 0, story = 0] = stem.match(/\d+/g)?.map(Number) ?? [];
  return (
    ofSprint ??
    (own ? { status: own, ...(story > 0 && { priority: priorityOf(own, 1000 * epic + story) }) } : undefined)
  );
}

const STORIES = ["spec-*.md", "**/stories/*.md", "**/{implementation,sprint}-artifacts/[0-9]*.md"];

export default {
  name: "bmad",
  features: "_bmad-output/specs/*",
  home: ["_bmad-output", "docs/stories", "docs/sprint-artifacts"],
  requirements: { files: STORIES, headings: "Acceptance Criteria" },
  tasks: {
    files: ["stories.yaml", "sprint-status.yaml", ...STORIES],
    read(text, file, near) {
      if (file.endsWith("sprint-status.yaml")) return unwritten(text, near);
      return file.endsWith(".yaml") ? stories(text.trimEnd().split("\n"), near) : steps(text.split("\n"));
    },
    status,
    held: ["review", "in-review", "ready for review"],
  },
  citations: [
    { pattern: String.raw`(?<![a-z-])Story[*_: #]*(\d+(?:\.\d+)*)(?![a-z\d])`, defines: "story", files: "*" },
  ],
  rules: [{ files: "project-context.md" }],
  directions: [".bmad*", "_bmad", "bmad-core", "web-bundles"],
  boilerplate: "bmad",
} satisfies Toolkit;
