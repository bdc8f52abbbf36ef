import { posix, resolve } from "node:path";
import { attempt } from "../base/error.js";
import { foldersAbove, isMarkdown } from "../base/names.js";
import { statOf } from "../files/paths.js";
import { reasonToWithhold } from "../files/reach.js";
import { readText } from "../files/read.js";
import type { ContextItem } from "../generated/context-bundle.js";
import type { SpecSettings } from "../graph/settings.js";
import { maskText } from "../privacy/mask-text.js";
import { pathsIn } from "../ranking/brief.js";
import type { Via } from "../select/via.js";
import type { Task } from "../specs/tasks.js";
import { attachmentItem } from "./attachments.js";

/** The source files that tasks name and that exist. A path may start at the root, or at a folder above the task's file. */
export function codeItems(
  tasks: readonly Task[],
  specs: readonly ContextItem[],
  settings: SpecSettings,
): ContextItem[] {
  const { root, warn, excludes } = settings;
  const seen = new Set(specs.map(({ file }) => file));
  return tasks.flatMap(({ spec, text }) =>
    pathsIn(text).flatMap((name) => {
      const file = ["", ...foldersAbove(spec.file)]
        .map((base) => posix.join(base, name))
        .find((each) => statOf(resolve(root, each))?.isFile());
      if (file === undefined || seen.has(file) || (isMarkdown(file) && excludes(file))) return [];
      seen.add(file);
      const withheld = reasonToWithhold(settings, resolve(root, file));
      if (withheld)
        warn(
          `the task names ${file}, which is left out, as ${withheld === "outside" ? "outside the project" : withheld}`,
        );
      const code = withheld
        ? ""
        : (attempt(
            () => readText(resolve(root, file), file),
            ({ message }) => warn(`skipped a file: ${message}`),
          ) ?? "");
      if (code.trim() === "") return [];
      return {
        ...attachmentItem(file, maskText(file, code, settings)),
        via: "code" satisfies Via,
        distance: 1,
        linked_from: spec.id,
      };
    }),
  );
}
