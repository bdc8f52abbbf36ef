// The forms of a template that are legal, and that Nunjucks reads in another way or that are likely slips.
import type { Node } from "nunjucks/src/parser.js";
import { own } from "../../core/base/data.js";
import { lines } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { cleanText } from "../../core/base/text.js";
import { placeOf } from "./fault.js";
import { parse } from "./parse.js";
import type { Program } from "./statements.js";

/** What is known of the inputs of a template's holder. */
export interface Inputs {
  isInput(name: string): boolean;
  /** Whether its schema gives it a type, so that `--input level=2` is no text. */
  isTyped(name: string): boolean;
}

const SPEC = ["id", "title", "role", "kind", "scope", "file", "focus"];
const MEMBERS: Readonly<Record<string, readonly string[]>> = {
  scope: ["readable", "writable", "summary"],
  work: ["kind", "queries"],
  loop: ["index", "index0", "revindex", "revindex0", "first", "last", "length"],
};

/** What is in force at a place in a template. */
interface Around {
  readonly inputs: Inputs;
  /** The names that a loop has bound, with their members where we define them. */
  readonly looped: ReadonlyMap<string, readonly string[] | undefined>;
  /** The names that a `set` has given a value before this place. */
  readonly assigned: Set<string>;
}

const is = (node: Node | undefined, kinds: string) => kinds.split(" ").includes(node?.typename ?? "");
const nameOf = (node: Node) => (is(node, "Symbol") ? `${node.value}` : "");

function childrenOf(node: Node): Node[] {
  return Object.values(node)
    .flat()
    .filter((child) => child?.typename);
}

const everyNodeIn = (node: Node): Node[] => [node, ...childrenOf(node).flatMap(everyNodeIn)];

function isListOfSpecs(node: Node, { inputs }: Around): boolean {
  return /^(seeds|specs)$/.test(nameOf(node)) && !inputs.isInput(nameOf(node));
}

function unknownMember(node: Node, around: Around): string | undefined {
  if (!is(node, "LookupVal") || !is(node.val, "Literal")) return undefined;
  const { inputs, looped, assigned } = around;
  const [name, member] = [nameOf(node.target), `${node.val.value}`];
  const isOneSpec =
    is(node.target, "LookupVal") &&
    isListOfSpecs(node.target.target, around) &&
    typeof node.target.val.value === "number";
  const ours = looped.has(name) ? looped.get(name) : inputs.isInput(name) ? undefined : own(MEMBERS, name);
  const known = isOneSpec ? SPEC : assigned.has(name) ? undefined : ours;
  return known && !known.includes(member)
    ? `${name || "a spec"} has no "${member}". ${suggest(member, known)}`
    : undefined;
}

function looseComparison(node: Node, { inputs, looped, assigned }: Around): string | undefined {
  const [first] = is(node, "Compare") ? node.ops : [];
  if (!first || !/^[!=]=$/.test(first.type)) return undefined;
  const sides = [node.expr, first.expr];
  const literal = sides.find((side) => is(side, "Literal") && /number|boolean/.test(typeof side.value));
  const name = sides
    .map(nameOf)
    .find((name) => inputs.isInput(name) && !inputs.isTyped(name) && !looped.has(name) && !assigned.has(name));
  return literal && name
    ? `the input ${name} has no type, and as text it never equals ${literal.value}. Give it one in the input schema.`
    : undefined;
}

function unclearOrder(node: Node): string | undefined {
  const { right } = node;
  const hint = (form: string) => `Nunjucks reads "${form}" in another order. Add brackets.`;
  if (is(node, "Not") && is(node.target, "Compare")) return hint("not a == b");
  if (is(node, "Mul Div") && everyOnEdge(right).some((edge) => is(edge, "FloorDiv"))) return hint("a * b // c");
  if (is(node, "FloorDiv") && is(right, "Mod")) return hint("a // b % c");
  if (is(node, "Concat") && is(right, "Add Sub")) return hint('"a" ~ b + c');
  return undefined;
}

/** A product and the products that it is made of with no brackets. */
const everyOnEdge = (node: Node): Node[] =>
  is(node, "Mul Div FloorDiv Mod") ? [node, ...everyOnEdge(node.left), ...everyOnEdge(node.right)] : [];

/** Nunjucks keeps a name that a loop sets for the later rounds, and we begin each round anew. */
function setInLoop(node: Node, { assigned }: Around): string | undefined {
  if (!is(node, "For")) return undefined;
  const sets = everyNodeIn(node.body).filter((inner) => is(inner, "Set"));
  const everyRound = new Set<string>();
  const read = new Set<string>();
  for (const part of node.body.children) {
    const targets = is(part, "Set") ? part.targets : [];
    for (const inner of everyNodeIn(part))
      if (!targets.includes(inner) && !everyRound.has(nameOf(inner))) read.add(nameOf(inner));
    for (const target of targets) everyRound.add(nameOf(target));
  }
  const name = sets.flatMap(({ targets }) => targets.map(nameOf)).find((name) => read.has(name) && !assigned.has(name));
  return name && `${name} is set inside a loop, and lasts for one round. To carry it on, set it before the loop too.`;
}

function doubtsAt(node: Node, around: Around, file: string): string[] {
  const found = [unknownMember, looseComparison, unclearOrder, setInLoop].flatMap((doubt) => doubt(node, around) || []);
  const looped = new Map(around.looped);
  if (is(node, "For")) {
    for (const name of everyNodeIn(node.name))
      looped.set(nameOf(name), isListOfSpecs(node.arr, around) ? SPEC : undefined);
    looped.set("loop", MEMBERS.loop).delete("");
  }
  const inLoop = { ...around, looped, assigned: new Set(around.assigned) };
  const inner = childrenOf(node).flatMap((child) =>
    doubtsAt(child, is(node, "For") && child === node.body ? inLoop : around, file),
  );
  if (is(node, "Set")) for (const target of node.targets) around.assigned.add(nameOf(target));
  return [...found.map((doubt) => lines(doubt, placeOf(file, node))), ...inner];
}

export function doubtsIn({ source, file }: Pick<Program, "source" | "file">, inputs: Inputs): string[] {
  return doubtsAt(parse(cleanText(source), file), { inputs, looped: new Map(), assigned: new Set() }, file);
}
