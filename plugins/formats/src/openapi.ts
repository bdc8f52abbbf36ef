import type { Reader } from "iori-prompt";
import type { Pair, Scalar, YAMLMap } from "yaml";
import { load } from "./load.js";

const METHOD = /^(?:get|put|post|delete|options|head|patch|trace|query)$/;
const OTHER_FILE = /\$ref["']?\s*:\s*["']?([^\s"'#,}]+)/g;

type Entry = Pair<Scalar, unknown>;

/** OpenAPI's own parsers keep no lines, so this reads the YAML or JSON, which does. */
export const openapi: Reader = {
  name: "openapi",
  files: ["*.yaml", "*.yml", "*.json"],
  read(text) {
    if (!/(?:^|")(?:openapi|swagger)["']?\s*:\s*["']?[23]\./m.test(text)) return undefined;
    const { isMap, LineCounter, parseDocument }: typeof import("yaml") = load("yaml");
    const lineCounter = new LineCounter();
    const document = parseDocument(text, { lineCounter, uniqueKeys: false });
    if (!document.has("openapi") && !document.has("swagger")) return undefined;
    if (document.errors[0]) throw document.errors[0];

    const entriesOf = (node: unknown) => (isMap(node) ? (node as YAMLMap<Scalar>).items : []);
    const nameOf = ({ key }: Entry) => `${key.value}`;
    const at = ({ key }: Entry, level: number, words: string) => ({
      line: lineCounter.linePos(key.range?.[0] ?? 0).line,
      level,
      text: words,
    });
    // The line of a path goes with its first operation, and so does the line `paths:`.
    const operationsOf = (path: Entry, first: Entry) => {
      const operations = entriesOf(path.value).filter((entry) => METHOD.test(nameOf(entry)));
      const headings = operations.map((entry, place) =>
        at(place === 0 ? first : entry, 2, `${nameOf(entry).toUpperCase()} ${nameOf(path)}`),
      );
      return headings.length > 0 ? headings : [at(first, 2, nameOf(path))];
    };
    const headings = entriesOf(document.contents).flatMap((top) => {
      const [name, members] = [nameOf(top), entriesOf(top.value)];
      if (name === "paths" || name === "webhooks")
        return members.flatMap((path, place) => operationsOf(path, place === 0 ? top : path));
      const groups = name === "components" ? members : name === "definitions" ? [top] : [];
      const named = groups.flatMap((group, place) =>
        entriesOf(group.value).map((entry, index) =>
          at(index > 0 ? entry : place > 0 ? group : top, 2, `${nameOf(group)}: ${nameOf(entry)}`),
        ),
      );
      return named.length > 0 ? named : members.length > 0 ? [at(top, 2, name)] : [];
    });
    const links = text
      .split("\n")
      .flatMap((row, line) => Array.from(row.matchAll(OTHER_FILE), ([, target = ""]) => ({ line: line + 1, target })));
    const title = document.getIn(["info", "title"]);
    return { title: typeof title === "string" ? title : undefined, headings, links };
  },
};
