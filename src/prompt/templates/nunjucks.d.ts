// The parts of Nunjucks that we use. They are not its public API, so package.json pins its exact version.

declare module "nunjucks/src/lexer.js" {
  export interface Tokenizer {
    str: string;
    index: number;
    lineno: number;
    colno: number;
    in_code: boolean;
    nextToken(): unknown;
    _extractRegex(pattern: RegExp): RegExpMatchArray | null;
  }
  const lexer: { lex(source: string, options: { trimBlocks: boolean; lstripBlocks: boolean }): Tokenizer };
  export default lexer;
}

declare module "nunjucks/src/parser.js" {
  import type { Tokenizer } from "nunjucks/src/lexer.js";

  /** Every field of every kind of node. `typename` says which of them a node has. */
  export interface Node {
    typename: string;
    lineno: number;
    colno: number;
    value: unknown;
    children: Node[];
    targets: Node[];
    ops: (Node & { type: string })[];
    key: Node;
    target: Node;
    val: Node;
    left: Node;
    right: Node;
    expr: Node;
    cond: Node;
    body: Node;
    else_: Node | null;
    arr: Node;
    name: Node;
    args: Node;
    template: Node;
    ignoreMissing?: boolean;
  }
  interface Parser {
    peekToken(): { value: string; lineno: number; colno: number } | null;
    parseAggregate(): Node | null;
    parseStatement(): Node | null;
    parseAsRoot(): Node;
  }
  const parser: { Parser: new (tokens: Tokenizer) => Parser };
  export default parser;
}
