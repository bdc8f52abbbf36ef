import { loadProject } from "../../dist/project.js";

const partWay = (all, share) => all[Math.floor(all.length * share)];

/** A task, a question, a diff and a plain seed for any tree, each as the arguments of `prompt`, and its standard input. */
export async function workIn(cwd) {
  const project = await loadProject({ cwd });
  const { specs } = await project.list();
  const live = specs.filter(({ archived }) => !archived);
  const named = live.filter(({ file }) => /(^|\/)(spec|requirements)\.md$/.test(file) && !/templates?\//.test(file));
  // Larger than three in four of them.
  const seed = partWay(
    (named.length > 0 ? named : live).toSorted((a, b) => a.approx_tokens - b.approx_tokens),
    0.75,
  );
  const task = partWay((await project.tasks()).tasks, 0.5);

  const text = (await project.show(seed.file)).passages.map((passage) => passage.text).join(" ");
  const words = text.match(/[\p{L}]{4,}/gu);
  const some = (from, count) => words.slice(Math.floor(words.length * from)).slice(0, count);
  const changed = some(0.3, 120).flatMap((word, n, all) =>
    n % 4 ? [] : `+  const ${word} = await ${all[n + 1]}(${all[n + 2]}, "${all[n + 3]}");`,
  );
  return {
    ...(task && { task: { args: [task.seed] } }),
    question: { args: ["--query", `What happens when ${some(0.5, 6).join(" ")}?`] },
    diff: {
      args: ["--diff", "-"],
      input: `diff --git a/src/a.ts b/src/a.ts\n--- a/src/a.ts\n+++ b/src/a.ts\n@@ -0,0 +1,${changed.length} @@\n${changed.join("\n")}\n`,
    },
    "plain seed": { args: [seed.file] },
  };
}

/** A requirement of any repository, and a line of the code that most likely builds it. */
export async function linksIn(cwd) {
  const project = await loadProject({ cwd, onWarning() {} });
  const { file, start_line } = partWay((await project.trace()).requirements, 0.5);
  const requirement = `${file}#L${start_line}`;
  const [code] = (await project.trace(requirement)).requirements[0].likely;
  return { requirement, place: `${code.file}:${(code.start_line + code.end_line) >> 1}` };
}
