// The outline of a source file: its definitions, the names that they use, and its comments.
import type { Block } from "../../core/base/blocks.js";
import { lazily, remember } from "../../core/base/data.js";
import { rawTextOf, type TextFile } from "../privacy/text-file.js";
import { ANNOTATION, type DeclarationScope, type DefinitionKind, declarationOf } from "./declarations.js";
import { type Language, languageOf, skeletonOf, withoutComments } from "./languages.js";
import { parseCache } from "./parse-cache.js";
import { type Statement, statementsIn } from "./statements.js";

/** Its lines include its annotations, and not the comment above it. */
export interface CodeDefinition extends Block {
  readonly name: string;
  readonly kind: DefinitionKind;
  /** The line that has the name, counted from 1. */
  readonly line: number;
  readonly parent: CodeDefinition | undefined;
}

export interface CodeOutline {
  /** The file's lines, with no secret masked. Mask them before they are shown. */
  readonly lines: readonly string[];
  readonly statements: readonly Statement[];
  /** In the order of the file, each before those that it holds. */
  definitions(): readonly CodeDefinition[];
  /** The file's lines with no comments. */
  code(): readonly string[];
  /** The names that some lines use, outside comments and plain strings. */
  usesIn(block: Block): Set<string>;
}

function definitionsAmong(statements: readonly Statement[], language: Language): CodeDefinition[] {
  const found: CodeDefinition[] = [];
  const visit = (siblings: readonly Statement[], scope: DeclarationScope, parent: CodeDefinition | undefined) => {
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

export function outlineOfText(file: string, text: string): CodeOutline {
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

const outlines = parseCache<CodeOutline>();

export const outlineOf = (source: TextFile): CodeOutline =>
  outlines(source.bytes, () => outlineOfText(source.file, rawTextOf(source)));

/** The definitions that hold a line, the outermost first. The line is counted from 1. */
export const definitionsAround = (source: TextFile, line: number): CodeDefinition[] =>
  outlineOf(source)
    .definitions()
    .filter(({ start, end }) => start < line && line <= end);

/** The definitions of a name in a file. A key that is nested in a config file counts too. */
export const definitionsNamed = (source: TextFile, name: string): CodeDefinition[] =>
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

/** Looks first at the lines that have the name, each on its own. That spares most files an outline. */
export function defines(source: TextFile, name: string): boolean {
  const { bytes } = source;
  for (let at = bytes.indexOf(name); at >= 0; ) {
    const end = bytes.indexOf(10, at);
    const line = bytes.toString("utf8", bytes.lastIndexOf(10, at) + 1, end < 0 ? undefined : end).slice(0, 500);
    const statement = { start: 0, end: 1, head: line.trim(), bracket: "", children: [] };
    const scopes: DeclarationScope[] = /^\s/.test(line) ? ["type", "list"] : ["file"];
    if (scopes.some((scope) => declarationOf(statement, scope, languageOf(source.file)).name === name))
      return definitionsNamed(source, name).length > 0;
    at = end < 0 ? end : bytes.indexOf(name, end);
  }
  return false;
}

const importLines = new WeakMap<CodeOutline, Set<number>>();
const LISTS_NAMES =
  /^(?:import\b(?![(.])|from \S+ import|(?:pub )?use |using [\w. =]+;|#include|require[_ (]|export (?:type )?[{*]|module\.exports = \{|__all__)|^(?:const|let|var) .*= require\(/;

/** The line belongs to a statement that only imports or exports names. */
export function isInImport(source: TextFile, line: number): boolean {
  const outline = outlineOf(source);
  const linesOf = ({ start, end, head, children }: Statement) =>
    LISTS_NAMES.test(head) && children.every((child) => !/[({]/.test(child.head) || head.includes("use "))
      ? Array.from({ length: end - start }, (_, at) => start + at + 1)
      : [];
  return remember(importLines, outline, () => new Set(outline.statements.flatMap(linesOf))).has(line);
}
