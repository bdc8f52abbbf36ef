import type { AbstractBlock, Asciidoctor } from "@asciidoctor/core";
import type { Outline, Reader } from "iori-prompt";
import { load } from "./load.js";

let processor: Asciidoctor | undefined;

const ANCHOR_OR_ROLE = /^\[.*\]\s*$/;
const OTHER_FILE = /(?:\b(?:xref:|link:|include::)|<<)([^\s[\],>]+\.[a-z]+(?:#[^\s[\],>]*)?)(?=[[,>])/g;

/** A section starts at its anchor. Its text is as it is written, for Asciidoctor's own is HTML. */
function headingsOf(block: AbstractBlock, rows: readonly string[]): Outline["headings"] {
  return block.getSections().flatMap((section) => {
    const own = section.getLineNumber() as number;
    let line = own;
    while (ANCHOR_OR_ROLE.test(rows[line - 2] ?? "")) line--;
    const text = (rows[own - 1] ?? "").replace(/^[=#]+\s*|\s+[=#]+\s*$/g, "");
    return [{ line, level: Math.min(section.getLevel() + 1, 6), text }, ...headingsOf(section, rows)];
  });
}

export const asciidoc: Reader = {
  name: "asciidoc",
  files: ["*.adoc", "*.asciidoc"],
  read(text) {
    if (!processor) {
      processor = load("@asciidoctor/core")() as Asciidoctor;
      processor.LoggerManager.setLogger(processor.NullLogger.create());
    }
    const rows = text.split("\n");
    // A directive would read another file or drop lines, and the lines after it would no longer be this file's.
    const plain = text.replace(/^(?:include|ifn?def|ifeval|endif)::.*/gm, "//");
    const document = processor.load(plain, { sourcemap: true, safe: "secure" });
    const links = rows.flatMap((row, at) =>
      Array.from(row.matchAll(OTHER_FILE), ([, target = ""]) => ({ line: at + 1, target })),
    );
    const title = document.hasHeader() ? /^= +(.*)/m.exec(text)?.[1] : undefined;
    return { title, id: document.getId(), headings: headingsOf(document, rows), links };
  },
};
