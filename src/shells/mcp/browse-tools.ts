import type { JsonSchema } from "../../core/base/data.js";
import { groupBy } from "../../core/base/data.js";
import { foldName } from "../../core/base/names.js";
import { AGENT_PROPERTIES, workOptionsIn } from "../../project/work-options.js";
import { passageText } from "../views/passage-text.js";
import { tasksLines } from "../views/task-view.js";
import { boundedPassage, boundedRows, countFitting } from "./bounded.js";
import type { ToolSpec } from "./tool-spec.js";

const TOKENS = { specs: 6000, tasks: 2500, hit: 530, read: 5000 };
const roomFor = (what: keyof typeof TOKENS, budget = Number.POSITIVE_INFINITY) => Math.min(TOKENS[what], budget);
const MOST_SPECS = 200;

const text = (description: string) => ({ type: "string", minLength: 1, description });

export const listSpecsTool: ToolSpec = {
  description:
    "List the project's specs with their ID, role, file and title, the live ones first. It matches names only: to find what a spec says, use search_specs.",
  properties: {
    query: { type: "string", default: "", description: "Only specs with this text in their ID, role, file or title" },
  },
  async run({ workspace, maxTokens }, { query }) {
    const { specs } = await workspace.list();
    const rows = specs
      .map(({ id, role, file, title }) => [id, role, file, title].join("\t"))
      .filter((row) => foldName(row).includes(foldName(`${query}`)));
    const more = (count: number) => `… and ${count} more. Narrow the query.`;
    return rows.length > 0
      ? `id\trole\tfile\ttitle\n${boundedRows(rows, roomFor("specs", maxTokens), more, MOST_SPECS)}`
      : "No spec matches.";
  },
};

export const listTasksTool: ToolSpec = {
  description:
    "List the tasks, with each feature's progress. Each row has the task's seed: give that to get_context. Start here when asked what to work on.",
  properties: {
    seed: text("A feature's folder or a tasks file. The default is all that is live"),
    open: { type: "boolean", default: false, description: "Only the tasks that are not done" },
  },
  async run({ workspace, maxTokens }, { seed, open }) {
    const { tasks, features } = await workspace.tasks(seed as string | undefined, { open: open as boolean });
    const rest = (count: number) =>
      `… and ${count} more rows. Give a feature as seed, or a heading as FILE#HEADING${open ? "" : ", or open: true"}.`;
    const rows = tasksLines({ tasks, features });
    if (features.length === 1 || countFitting(rows, roomFor("tasks", maxTokens)) === rows.length)
      return boundedRows(rows, roomFor("tasks", maxTokens), rest);
    // Too many to list: each feature's first open task says more than all of the first feature's.
    const firsts = [
      ...groupBy(
        tasks.filter(({ done }) => !done),
        ({ file }) => [file],
      ).values(),
    ].flatMap((own) => own.slice(0, 1));
    const unfinishedFirst = features.toSorted((a, b) => Number(a.done === a.total) - Number(b.done === b.total));
    const advice = "Only each feature's first open task is shown. For its others, give the feature as seed.";
    return `${boundedRows(tasksLines({ tasks: firsts, features: unfinishedFirst }), roomFor("tasks", maxTokens), rest)}\n${advice}`;
  },
};

export const searchSpecsTool: ToolSpec = {
  description:
    "Search the text of the specs, in English or Japanese, and get the best passages with file:lines and headings. Use it for any question about requirements, design or decisions, before grep. Give plain words or an ID such as FR-003, not a regular expression. It matches words, so always add terms.",
  properties: {
    query: text("A question, or the words that the specs would use"),
    terms: AGENT_PROPERTIES.terms as JsonSchema,
    in: text("Only in this spec or folder"),
    limit: { type: "integer", minimum: 1, maximum: 15, default: 5, description: "How many passages" },
    with_code: { type: "boolean", description: "Search the source code too" },
  },
  required: ["query"],
  async run({ workspace, maxTokens }, args) {
    const { query, limit } = args;
    const { hits } = await workspace.search(query as string, { ...workOptionsIn(args, "_"), limit: Number(limit) + 1 });
    const shown = hits
      .slice(0, Number(limit))
      .map((hit) => boundedPassage(hit, roomFor("hit", maxTokens && maxTokens / Number(limit))));
    const advice = `To read around one, call read_spec with FILE:FIRST-LAST.${hits.length > shown.length ? " More passages match: raise limit, or narrow with in." : ""}`;
    return shown.length > 0 ? [...shown, advice].join("\n") : "No passage matches.";
  },
};

export const readSpecTool: ToolSpec = {
  description:
    "Read one section, one task or some lines of a spec, with line numbers. Use it to read around a search hit, or what a context marks as omitted. For a long spec, ask for its outline first.",
  properties: {
    target: text("FILE:FIRST-LAST, SEED#HEADING, SEED#TASK, or a whole spec by ID or path"),
    outline: { type: "boolean", default: false, description: "Only the headings, with their lines" },
  },
  required: ["target"],
  async run({ workspace, maxTokens }, { target, outline }) {
    const { passages } = await workspace.show(target as string, { outline: outline as boolean });
    if (outline) {
      const rest = (count: number) => `… and ${count} more headings. Ask for the outline of FILE:FIRST-LAST.`;
      return boundedRows(
        passages.map((passage) => passageText(passage).trimEnd()),
        roomFor("read", maxTokens),
        rest,
      );
    }
    const lastOf = (file: string) => passages.findLast((passage) => passage.file === file)?.end_line;
    const rest = (count: number) => {
      const left = [...groupBy(passages.slice(-count), ({ file }) => [file])].slice(0, 10);
      return `[… cut here. For the rest, call read_spec with ${left.map(([file, [first]]) => `"${file}:${first?.start_line}-${lastOf(file)}"`).join(", ")}]`;
    };
    const texts = passages.map((passage) => boundedPassage(passage, roomFor("read", maxTokens) * 0.94));
    return boundedRows(texts, roomFor("read", maxTokens), rest) || "It has no text.";
  },
};
