// The outline of a source file: its definitions, the names that they use, and its comments.
import type { Block } from "../../core/base/blocks.js";
import { lazily, remember } from "../../core/base/data.js";
import { rawTextOf, type TextFile } from "../privacy/text-file.js";
import { ANNOTATION, type DefinitionKind, declarationOf, type Scope } from "./declarations.js";
import { type Language, languageOf, skeletonOf, withoutComments } from "./languages.js";
import { type Statement, statementsIn } from "./statements.js";

/** Its lines include its annotations, and not the comment above it. */
export interface Definition extends Block {
  readonly name: string;
  readonly kind: DefinitionKind;
  /** The line that has the name, counted from 1. */
  readonly line: number;
  readonly parent: Definition | undefined;
}

export interface Outline {
  /** The file's lines, with no secret masked. Mask them before they are shown. */
  readonly lines: readonly string[];
  readonly statements: readonly Statement[];
  /** In the order of the file, each before those that it holds. */
  definitions(): readonly Definition[];
  /** The file's lines with no comments. */
  code(): readonly string[];
  /** The names that some lines use, outside comments and plain strings. */
  usesIn(block: Block): Set<string>;
}

function definitionsAmong(statements: readonly Statement[], language: Language): Definition[] {
  const found: Definition[] = [];
  const visit = (siblings: readonly Statement[], scope: Scope, parent: Definition | undefined) => {
    let annotated: number | undefined;
    for (const statement of siblings) {
      const { start, end, head, children } = statement;
      const isAnnotation = language.members !== "key" && ANNOTATION.test(head) && head.replace(ANNOTATION, "") === "";
      const { name, kind, inner } = isAnnotation
        ? { inner: "body" as const }
        : declarationOf(statement, scope, language);
      const definition =
        name && kind ? { name, kind, line: start + 1, start: annotated ?? start, end, parent } : undefined;
      if (definition) found.push(definition);
      annotated = isAnnotation ? (annotated ?? start) : undefined;
      visit(children, inner, definition ?? parent);
    }
  };
  visit(statements, "file", undefined);
  return found;
}

/** A string uses the names that are interpolated in it. One that is only a name may be a key of a config file. */
const namesInString = (text: string) =>
  /^.[\w.]+.$/.test(text) ? text : (text.match(/\{[^{}\n]*\}|\$\w+|\\\([^()]*\)/g) ?? []).join(" ");

export function outlineOfText(file: string, text: string): Outline {
  const language = languageOf(file);
  const statements = statementsIn(skeletonOf(text, language).split("\n"), language.members === "key");
  const code = lazily(() => withoutComments(text, language).split("\n"));
  return {
    lines: text.split("\n"),
    statements,
    definitions: lazily(() => definitionsAmong(statements, language)),
    code,
    usesIn({ start, end }) {
      const names = code()
        .slice(start, end)
        .join("\n")
        .replace(language.lexer, (found) => ` ${namesInString(found)} `);
      return new Set(names.match(/(?<![\w])[A-Za-z_]\w*/g));
    },
  };
}

const outlines = new WeakMap<Buffer, Outline>();

export const outlineOf = (source: TextFile): Outline =>
  remember(outlines, source.bytes, () => outlineOfText(source.file, rawTextOf(source)));

/** The definitions that hold a line, the outermost first. The line is counted from 1. */
export const definitionsAround = (source: TextFile, line: number): Definition[] =>
  outlineOf(source)
    .definitions()
    .filter(({ start, end }) => start < line && line <= end);

/** The definitions of a name in a file. A key that is nested in a config file counts too. */
export const definitionsNamed = (source: TextFile, name: string): Definition[] =>
  source.bytes.includes(name)
    ? outlineOf(source)
        .definitions()
        .filter((each) => each.name === name)
    : [];

/** The line has text, and all of it is a comment. */
export function isComment(source: TextFile, line: number): boolean {
  const { lines, code } = outlineOf(source);
  return /\S/.test(lines[line - 1] ?? "") && !/\S/.test(code()[line - 1] ?? "");
}
