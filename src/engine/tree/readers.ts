// Packs' readers, applied to files.

import { isMap, memoized, present, remember, toList } from "../../core/base/data.js";
import { IoriPromptError, lines, messageOf } from "../../core/base/error.js";
import { pathMatcher } from "../../core/base/glob.js";
import { isDataFile } from "../../core/base/names.js";
import type { Outline, Plugged, Reader } from "../../core/contracts/plugins.js";
import { outlined } from "../documents/document.js";
import type { SpecFile } from "../documents/spec.js";
import { textOf } from "../privacy/text-file.js";
import type { SpecSettings } from "./settings.js";
import { faultInTasks } from "./task-styles.js";

type Readers = readonly Plugged<Reader>[];

const finders = new WeakMap<Readers, (file: string) => Readers>();

/** The readers to try on a file. A lock file or a tool's own settings are no spec, whatever their ending. */
export function readersFor({ readers, conventions }: SpecSettings, file: string): Readers {
  if (readers.length === 0) return readers;
  const find = remember(finders, readers, () => {
    const all = readers.map((reader) => ({ reader, matches: pathMatcher([...toList(reader.part.files)]) }));
    return memoized(200_000, (path) => all.flatMap(({ reader, matches }) => (matches(path) ? reader : [])));
  });
  return isDataFile(file) && conventions.is.boilerplate(file) ? [] : find(file);
}

function faultIn(outline: unknown, count: number): string | undefined {
  if (!isMap(outline) || !Array.isArray(outline.headings)) return "it gave no { headings }";
  const { title = "", id = "", headings, links = [] } = outline;
  if (typeof title !== "string" || typeof id !== "string" || !Array.isArray(links))
    return "its title, id or links are of the wrong type";
  const stray = [...headings, ...links].findIndex(
    (each) => !(Number.isInteger(each?.line) && each.line >= 1 && each.line <= count),
  );
  if (stray >= 0) return `it gave line ${[...headings, ...links][stray]?.line}, and the file has ${count}`;
  const ofTasks = faultInTasks(outline.tasks ?? [], count);
  if (ofTasks) return ofTasks;
  const isWhole = headings.every(({ level, text }) => [1, 2, 3, 4, 5, 6].includes(level) && typeof text === "string");
  return isWhole && links.every(({ target }) => typeof target === "string")
    ? undefined
    : "a heading lacks its text or a level from 1 to 6, or a link its target";
}

function outlineBy({ part, plugin }: Plugged<Reader>, text: string, file: string): Outline | undefined {
  try {
    const outline = part.read(text, file);
    // A reader must be synchronous, and a promise that nobody awaits must not end the process.
    if (outline instanceof Promise) outline.catch(() => {});
    const fault = outline == null ? undefined : faultIn(outline, text.replace(/\n$/, "").split("\n").length);
    if (fault) throw new Error(fault);
    return outline ?? undefined;
  } catch (cause) {
    throw new IoriPromptError(
      "PLUGIN_FAILED",
      `the reader ${part.name} of ${plugin} failed on ${file}: ${messageOf(cause)}`,
      { cause },
    );
  }
}

const known = new WeakMap<Readers, WeakMap<SpecFile, SpecFile>>();

/** The file as the reader that takes it has it. If none does, it is as it was. */
export function withReader(settings: SpecSettings, spec: SpecFile): SpecFile {
  const { file } = spec;
  const readers = readersFor(settings, file);
  if (readers.length === 0 || spec.isOutput) return spec;
  return remember(
    remember(known, settings.readers, () => new WeakMap()),
    spec,
    () => {
      const text = textOf(spec);
      const taken = readers.flatMap((reader) =>
        toList(outlineBy(reader, text, file)).map((outline) => ({ ...reader, outline })),
      );
      const [first] = taken;
      const rival = taken.find(({ plugin }) => plugin !== first?.plugin);
      if (first && rival) {
        const names = [first, rival].map(({ part, plugin }) => `${part.name} of ${plugin}`);
        throw new IoriPromptError(
          "CONFIG_INVALID",
          lines(`two packs' readers take ${file}`, ...names, "List only one of those packs, or narrow its files."),
        );
      }
      if (!first) return spec;
      const { id, title, tasks } = first.outline;
      return {
        ...spec,
        meta: { ...spec.meta, ...present({ id, title }) },
        format: outlined(first.outline),
        style: tasks && { given: tasks },
      };
    },
  );
}

/** Endings of documents. Any other file that a spec links to is more likely code or a picture. */
export const isOtherDocument = (file: string): boolean =>
  /\.(?:feature|adoc|asciidoc|rst|org|textile|tex|docx?|odt|xlsx?)$/i.test(file);

export const NO_READER = "no reader takes. A pack in prompt.plugins can add one, as iori-plugin-formats does";
