// Audits the project in the working folder with a model that answers at once. Each requirement is met by a line of the prompt.
import { sectionText } from "../../dist/index.js";
import { loadProject } from "../../dist/project.js";

async function ask(bundle) {
  const lines = bundle.context_items
    .filter(({ rule_id }) => rule_id === "code")
    .flatMap((item) => {
      const rows = sectionText(bundle, item).split("\n");
      const at = rows.findIndex((row) => /^ +(?:const|return|if) /.test(row));
      return at < 0 ? [] : { file: item.file, line: item.start_line + at, quote: rows[at] };
    });
  const verdicts = Array.from(bundle.user.matchAll(/^- "(.+)", at /gm), ([, id], at) => ({
    id,
    demands: "",
    does: "",
    verdict: lines.length > 0 ? "met" : "not_code",
    evidence: lines.length > 0 ? [lines[at % lines.length]] : [],
    search: [],
  }));
  return JSON.stringify({ verdicts });
}

const { ok } = await (await loadProject()).audit(undefined, { ask, save: true, again: true });
process.exitCode = Number(!ok);
