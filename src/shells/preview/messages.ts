// The hints of a message are written for the command line. The page has controls instead of those flags.

import { own } from "../../core/base/data.js";

const CONTROLS: Readonly<Record<string, string>> = {
  "--max-tokens": "Budget",
  "--query": "Question",
  "--diff": "Diff",
  "--base": "Or all changes since this branch",
  "--terms": "More words to search for",
  "--with-code": "Source code",
  "--code-map": "Source code",
  "--preset": "Preset",
  "--language": "Language",
  "--model": "Model",
};

/** The first line may quote the user's own text, and stays. A sentence that needs a flag which the page lacks is dropped. */
export function forPage(message: string): string {
  const [headline, ...hints] = message.split("\n");
  const reworded = hints.map((hint) =>
    hint
      .replace(/Give a question with --query, .*/, 'To ask a question, choose "Question".')
      .replace(/Give SEED#TASK, .*/, 'Choose a task, a question or a diff, or set "Source code" to none.')
      .replace(/Run "iori-prompt (?:tasks|list)[^"]*"[^.]*\./, 'See the list "Open tasks".')
      .replace(/Run "iori-prompt trace"[^.]*\./, "Trace a feature to see its requirements.")
      .replace(/(?<![\w"-])--[a-z-]+(?: [A-Z]{2,}\b)?/g, (flag) => {
        const control = own(CONTROLS, flag.split(" ")[0] as string);
        return control ? `"${control}"` : flag;
      })
      .replace(/ ?\b[A-Z][^.]* --(?:attach|next|always|inputs?|secrets|assist)\b[^.]*\./g, ""),
  );
  return [headline, ...reworded.filter((hint) => hint.trim() !== "")].join("\n");
}
