import type { Node } from "nunjucks/src/parser.js";
import { isMap } from "../../core/base/data.js";
import { enforce } from "../../core/base/limits.js";
import { cleanText, utf8Length } from "../../core/base/text.js";
import { condition, type Evaluate, expression, forbidden, type Pass } from "./expressions.js";
import { placeOf } from "./fault.js";
import { parse } from "./parse.js";
import { asList, asText } from "./values.js";

interface Include {
  readonly name: string;
  readonly place: string;
  readonly optional: boolean;
  /** The names that the including template has bound at that point. */
  readonly bound: ReadonlySet<string>;
}

/** One source text, checked and compiled to closures. Its includes are not yet tied to partials. */
export interface Program {
  readonly source: string;
  readonly file: string;
  readonly run: Evaluate<string>;
  readonly reads: ReadonlyMap<string, string>;
  readonly includes: readonly Include[];
}

type BlockPass = Pass & { readonly includes: Include[] };

function nameOf(node: Node, pass: Pass): string {
  if (node.typename !== "Symbol") throw forbidden("assigning to anything but a name", node, pass);
  return `${node.value}`;
}

function loop(node: Node, pass: BlockPass): Evaluate<string> {
  const names = (node.name.typename === "Array" ? node.name.children : [node.name]).map((name) => nameOf(name, pass));
  const rows = expression(node.arr, pass, {
    convert: (value) => {
      if (isMap(value)) return Object.entries(value);
      return asList(value).map((member) => (names.length > 1 ? asList(member) : [member]));
    },
  });
  const body = statement(node.body, { ...pass, bound: new Set([...pass.bound, ...names, "loop"]) });
  const otherwise = node.else_ && statement(node.else_, pass);
  return (scope) => {
    const all = rows(scope);
    const { length } = all;
    if (length === 0) return otherwise?.(scope) ?? "";
    const texts = all.map((row, i) => {
      const place = {
        index: i + 1,
        index0: i,
        revindex: length - i,
        revindex0: length - i - 1,
        first: i === 0,
        last: i === length - 1,
        length,
      };
      const locals = new Map<string, unknown>(names.map((name, column) => [name, row[column]]));
      return body(scope.open(locals.set("loop", place)));
    });
    return texts.join("");
  };
}

/** The allow-list of tags. Any other node goes on to the allow-list of expressions. */
function statement(node: Node, pass: BlockPass): Evaluate<string> {
  switch (node.typename) {
    case "Root":
    case "NodeList":
    case "Output": {
      const parts = node.children.map((child) => statement(child, pass));
      return (scope) => {
        scope.spend();
        return parts.reduce((text, part) => text + part(scope), "");
      };
    }
    case "If": {
      const [test, yes] = [condition(node.cond, pass), statement(node.body, pass)];
      const no = node.else_ && statement(node.else_, pass);
      return (scope) => (test(scope) ? yes(scope) : (no?.(scope) ?? ""));
    }
    case "For":
      return loop(node, pass);
    case "Set": {
      const value = node.value ? expression(node.value as Node, pass) : statement(node.body.body, pass);
      const names = node.targets.map((target) => nameOf(target, pass));
      for (const name of names) pass.bound.add(name);
      return (scope) => {
        const result = value(scope);
        for (const name of names) scope.set(name, result);
        return "";
      };
    }
    case "Include": {
      const { typename, value: name } = node.template;
      if (typename !== "Literal" || typeof name !== "string") {
        throw forbidden(
          "an include by a computed name",
          node,
          pass,
          'Name the partial in quotes: {% include "rules" %}.',
        );
      }
      const place = placeOf(pass.file, node);
      pass.includes.push({ name, place, optional: Boolean(node.ignoreMissing), bound: new Set(pass.bound) });
      return (scope) => scope.include(name, scope.open(new Map(), true));
    }
    default:
      return expression(node, pass, { convert: asText });
  }
}

export function compileSource(source: string, file: string): Program {
  enforce("template", utf8Length(source), file);
  const pass: BlockPass = { file, bound: new Set(), reads: new Map(), includes: [] };
  return {
    source,
    file,
    run: statement(parse(cleanText(source), file), pass),
    reads: pass.reads,
    includes: pass.includes,
  };
}
