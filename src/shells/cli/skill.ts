// The skill that `init agent` writes. It tells an agent when to use which tool.

/** It names no budget for a client whose entry has one. */
export const skillText = (hasBudget: boolean): string => `---
name: iori-prompt
description: Finds what this project's Markdown specs say, and records whether the code meets them. Use it before and after implementing a task, before changing code that exists, after writing a spec, to answer a question about requirements, to review a diff, and to audit a feature.
---

# Working from the specs

Use the tools of the \`iori-prompt\` MCP server before you grep or read whole spec files. They follow references, rank
passages, and give true line numbers.

- **A question.** Call \`search_specs\` with the question as \`query\`. Always fill \`terms\` with 4 to 8 other words that
  the specs would use, in their language: "rollback" for "undo a release". If it finds little, try other terms. To read
  around a hit, call \`read_spec\` with \`FILE:FIRST-LAST\`. Cite \`file:line\`.
- **A task.** \`list_tasks\` shows what is open. Call \`get_context\` with the task's seed, or with \`next: true\`, and
  with \`code_map: true\`${hasBudget ? "" : " and `max_tokens: 4000`"}. Open the lines of code that the map lists before you search for
  others. Do that task alone, run the tests, and tick its box.
- **A diff.** Call \`get_context\` with a \`base\` such as \`main\` or \`HEAD\`, and check the change against what comes back.
- **Before you change code that exists.** Call \`trace\` with \`FILE:LINE\` or the function's name. It gives the
  requirements that govern those lines. Keep them true, or tell the user which spec your change outdates.
- **A requirement that you change.** \`trace\` with its ID shows the tasks, code and tests to bring in line.
- **After you write a spec.** Call \`conflicts\` with its feature, and tell the user which earlier requirements it overrides.
- **Work that no list has.** Call \`get_context\` with the work in your own words as \`task\`.

A mark such as \`[… 40-62 omitted]\` is text that you have not seen: read it if it may matter. Heed the warnings that
follow a result.

# Keeping the audit record

\`iori-prompt.audit.json\` holds a verdict for each requirement, and the team's CI checks it. Never edit it by hand.

- **Audit a feature.** Call \`next_audit\` with the feature, judge what it gives, and call \`record_verdicts\`. Repeat
  until none remain. \`status\` shows where the project stands.
- **After you finish a task.** Call \`record_verdicts\` for the requirements that the task cites. You know where you built them.
- **After a change to code.** Call \`next_audit\` with \`base: "HEAD"\`. It gives the verdicts that your change made stale. If
  you broke a requirement by mistake, fix the code first.

Quote each line that decides a verdict, such as a check and its constant, and a test if there is one. Say "met" only for
code that you have read. If a requirement does not hold, record "broken" and tell the user, who decides what to do about it.

With no server, the commands are \`iori-prompt search --terms\`, \`show\`, \`tasks --open\`, \`prompt --next --code-map --max-tokens 4000\`,
\`trace FILE:LINE\`, \`prompt --base main\`, \`status\`, \`audit --print\`, \`audit --reply -\` and \`conflicts FEATURE --print\`.
`;
