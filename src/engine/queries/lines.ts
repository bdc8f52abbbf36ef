import { resolve } from "node:path";
import { memoized } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { isInside } from "../../core/files/paths.js";
import { isDotEnv } from "../io/private-files.js";
import { mayRead } from "../io/reach.js";
import { textOf } from "../privacy/text-file.js";
import type { SpecSettings } from "../tree/settings.js";
import { readFile } from "../tree/snapshot.js";

/** Gives some lines of a file of the project as a result may show them: masked, and not of a private file. */
export function lineReader(settings: SpecSettings) {
  const rowsOf = memoized(1000, (file) => {
    const path = resolve(settings.root, file);
    const isOpen = isInside(settings.root, path) && mayRead(settings, path) && !isDotEnv(file);
    const spec = isOpen
      ? attempt(
          () => readFile(settings, file),
          () => {},
        )
      : undefined;
    return spec ? textOf(spec).split("\n") : [];
  });
  return (file: string, first: number, last: number): string =>
    rowsOf(file)
      .slice(first - 1, last)
      .join("\n")
      .trimEnd();
}
