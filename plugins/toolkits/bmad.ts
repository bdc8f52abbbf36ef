import type { OutlineTask, Toolkit } from "../../src/index.js";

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

export default {
  name: "bmad",
  features: "_bmad-output/specs/*",
  home: "_bmad-output",
  tasks: {
    files: ["stories.yaml", "spec-*.md", "**/stories/*.md"],
    read: (text, file, near) =>
      file.endsWith(".yaml") ? stories(text.trimEnd().split("\n"), near) : steps(text.split("\n")),
  },
  citations: [
    { pattern: String.raw`(?<![a-z-])Story[*_: #]*(\d+(?:\.\d+)*)(?![a-z\d])`, defines: "story", files: "*" },
  ],
  rules: [{ files: "project-context.md" }],
  directions: [".bmad*", "_bmad", "bmad-core", "web-bundles"],
  boilerplate: "bmad",
} satisfies Toolkit;
