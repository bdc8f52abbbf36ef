import type { Node } from "nunjucks/src/parser.js";
import type { DataMap } from "../../core/base/data.js";
import { isMap, own } from "../../core/base/data.js";
import { didYouMean, suggest } from "../../core/base/near-match.js";
import { placeOf, TemplateFault } from "./fault.js";
import { FILTERS } from "./filters.js";
import type { Scope } from "./scope.js";
import { asNumber, asText, contains, isTrue, LAST_RESORT, lookUp } from "./values.js";

export type Evaluate<T = unknown> = (scope: Scope) => T;

/** What the one pass over a template carries along. */
export interface Pass {
  readonly file: string;
  /** The names that `set` and `for` have bound at this point. */
  readonly bound: Set<string>;
  /** Collects the free variables, each with the place of its first use. */
  readonly reads: Map<string, string>;
}

const onNumbers = (apply: (a: number, b: number) => unknown) => (a: unknown, b: unknown) =>
  apply(asNumber(a), asNumber(b));
const sign = (a: unknown, b: unknown) =>
  typeof a === "string" && typeof b === "string"
    ? Number(a > b) - Number(a < b)
    : asNumber(a) === asNumber(b)
      ? 0
      : asNumber(a) - asNumber(b);

const OPERATORS: Readonly<Record<string, (a: unknown, b: unknown) => unknown>> = {
  Concat: (a, b) => asText(a) + asText(b),
  Add: (a, b) => (typeof a === "number" && typeof b === "number" ? a + b : asText(a) + asText(b)),
  Sub: onNumbers((a, b) => a - b),
  Mul: onNumbers((a, b) => a * b),
  Div: onNumbers((a, b) => a / b),
  FloorDiv: onNumbers((a, b) => Math.floor(a / b)),
  Mod: onNumbers((a, b) => a % b),
  In: (a, b) => contains(b, a),
  "==": (a, b) => a === b,
  "===": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "!==": (a, b) => a !== b,
  "<": (a, b) => sign(a, b) < 0,
  "<=": (a, b) => sign(a, b) <= 0,
  ">": (a, b) => sign(a, b) > 0,
  ">=": (a, b) => sign(a, b) >= 0,
};

const TESTS: Readonly<Record<string, (value: unknown) => boolean>> = {
  defined: (value) => value !== undefined,
  undefined: (value) => value === undefined,
  null: (value) => value === null,
  string: (value) => typeof value === "string",
  number: (value) => typeof value === "number",
  mapping: isMap,
};

const PRODUCT = /^(Mul|Div|FloorDiv|Mod)$/;

export function forbidden(what: string, node: Node, pass: Pass, hint?: string): TemplateFault {
  const advice = hint ?? "A template is data and runs no code. For more, write a function template.";
  return new TemplateFault("TEMPLATE_FORBIDDEN", `${what} is not allowed`, placeOf(pass.file, node), advice);
}

/** An expression as a message names it. */
function label(node: Node): string {
  if (node.typename === "Symbol" || node.typename === "Literal") return `${node.value}`;
  if (node.typename === "LookupVal") return `${label(node.target)}.${label(node.val)}`;
  if (node.typename === "Filter") return `${label(node.args.children[0] as Node)} | ${node.name.value}`;
  return node.left ? `${label(node.left)} … ${label(node.right)}` : "…";
}

/**
 * Compiles an expression to a closure. A missing value is an error unless it is `optional`, and `convert` checks the
 * kind of the result. Either fault names the expression and its place.
 */
export function expression<T = unknown>(
  node: Node,
  pass: Pass,
  { optional = false, convert = (value) => value as T }: { optional?: boolean; convert?: (value: unknown) => T } = {},
): Evaluate<T> {
  const evaluate = compile(node, pass, optional);
  return (scope) => {
    try {
      const value = evaluate(scope);
      scope.spend(value);
      if (value !== undefined || optional) return convert(value);
      const holder = node.typename === "LookupVal" && expression(node.target, pass)(scope);
      const standIn = isMap(holder) && LAST_RESORT in holder && own(holder[LAST_RESORT] as DataMap, label(node.val));
      if (standIn) return convert(standIn);
      const near = isMap(holder) && didYouMean(label(node.val), Object.keys(holder));
      const hint = near || 'Give it a value, or guard it with "is defined" or "| default(…)".';
      throw new TemplateFault("TEMPLATE_RENDER", "it has no value", undefined, hint);
    } catch (fault) {
      if (!(fault instanceof TemplateFault) || fault.place) throw fault;
      const message = `cannot use "${label(node)}" (${fault.message})`;
      throw new TemplateFault(fault.code, message, placeOf(pass.file, node), fault.hint);
    }
  };
}

export const condition = (node: Node, pass: Pass) => expression(node, pass, { optional: true, convert: isTrue });

function operation(operator: string, left: Evaluate, right: Evaluate): Evaluate {
  const apply = OPERATORS[operator] as (a: unknown, b: unknown) => unknown;
  return (scope) => apply(left(scope), right(scope));
}

function filter(node: Node, pass: Pass, optional: boolean): Evaluate {
  const name = `${node.name.value}`;
  const found = own(FILTERS, name);
  if (!found) throw forbidden(`the filter "${name}"`, node, pass, suggest(name, Object.keys(FILTERS)));
  const [least, most] = found.arity;
  const [subject, ...args] = node.args.children as [Node, ...Node[]];
  if (args.length < least || args.length > most) {
    const message = `syntax error (the filter "${name}" takes ${least === most ? least : `${least} to ${most}`} arguments)`;
    throw new TemplateFault("TEMPLATE_SYNTAX", message, placeOf(pass.file, node));
  }
  const value = expression(subject, pass, { optional: name === "default" });
  const rest = args.map((arg) => expression(arg, pass, { optional: optional && name === "default" }));
  return (scope) => found.apply(value(scope), ...rest.map((arg) => arg(scope)));
}

/** The allow-list: a kind of node that is not named here is refused. */
function compile(node: Node, pass: Pass, optional: boolean): Evaluate {
  const strict = (child: Node) => expression(child, pass);
  const inherit = (child: Node) => expression(child, pass, { optional });
  switch (node.typename) {
    case "TemplateData":
    case "Literal":
      if (node.value instanceof RegExp) throw forbidden("a regular expression", node, pass);
      return () => node.value;
    case "Symbol": {
      const name = `${node.value}`;
      if (!pass.bound.has(name) && !pass.reads.has(name)) pass.reads.set(name, placeOf(pass.file, node));
      return (scope) => scope.get(name);
    }
    case "LookupVal": {
      if (!node.val) throw forbidden("an empty index", node, pass);
      const [target, key] = [inherit(node.target), strict(node.val)];
      return (scope) => lookUp(target(scope), key(scope));
    }
    case "Group":
      if (node.children.length !== 1) throw forbidden("a tuple", node, pass, "Write a list as [a, b].");
      return inherit(node.children[0] as Node);
    case "Array": {
      const members = node.children.map(strict);
      return (scope) => members.map((member) => member(scope));
    }
    case "Dict": {
      const pairs = node.children.map(({ key, value }) => [label(key), strict(value as Node)] as const);
      return (scope) => Object.fromEntries(pairs.map(([key, value]) => [key, value(scope)]));
    }
    case "InlineIf": {
      const [test, yes, no] = [condition(node.cond, pass), inherit(node.body), node.else_ && inherit(node.else_)];
      return (scope) => (test(scope) ? yes(scope) : no ? no(scope) : "");
    }
    case "Or":
    case "And": {
      const [left, right, stopAt] = [inherit(node.left), inherit(node.right), node.typename === "Or"];
      return (scope) => {
        const value = left(scope);
        return isTrue(value) === stopAt ? value : right(scope);
      };
    }
    case "Not": {
      const target = inherit(node.target);
      return (scope) => !isTrue(target(scope));
    }
    case "Neg":
      return operation("Mul", () => -1, strict(node.target));
    case "Is": {
      const name = label(node.right);
      const test = own(TESTS, name);
      if (!test) throw forbidden(`the test "${name}"`, node, pass, suggest(name, Object.keys(TESTS)));
      const value = expression(node.left, pass, { optional: name.endsWith("defined") });
      return (scope) => test(value(scope));
    }
    case "Compare": {
      const [first, second] = node.ops;
      if (!first || second) throw forbidden("a chain of comparisons", node, pass, 'Join them with "and".');
      return operation(first.type, strict(node.expr), strict(first.expr));
    }
    case "Filter":
      return filter(node, pass, optional);
    case "FunCall":
      throw forbidden(`calling "${label(node.name)}"`, node, pass);
    case "KeywordArgs":
      throw forbidden("a named argument", node, pass, "Give the arguments by position.");
    default:
      if (!own(OPERATORS, node.typename)) throw forbidden(`"${node.typename.toLowerCase()}"`, node, pass);
      // The parser reads `a * b % c` as `a * (b % c)`, which Nunjucks itself undoes by printing no brackets.
      if (PRODUCT.test(node.typename) && PRODUCT.test(node.right.typename)) {
        const left = { ...node, typename: node.typename, right: node.right.left };
        return compile({ ...node.right, typename: node.right.typename, left }, pass, optional);
      }
      return operation(node.typename, strict(node.left), strict(node.right));
  }
}
