import { type DataMap, lazily } from "../../core/base/data.js";
import type { IoriPromptError } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { blaming, TemplateFault } from "./fault.js";
import { rootScope } from "./scope.js";
import { compileSource, type Program } from "./statements.js";

export type { Program };

/** A template that is ready to render. */
export interface LinkedTemplate {
  /** Its free variables, those of its partials too, each with the place of its first use. */
  readonly reads: ReadonlyMap<string, string>;
  /** The same, less those of trusted partials, which need not be parsed for this. */
  readonly ownReads: ReadonlyMap<string, string>;
  /** The names of the partials that it may include, at any depth. */
  readonly partials: ReadonlySet<string>;
  render(variables: Readonly<DataMap>): string;
}

/** `owner` is what a message calls the holder of the template, such as `preset team.api`. */
export function compileProgram(source: string, file: string, owner: string): Program {
  return blaming(owner, () => compileSource(source, file));
}

/**
 * Ties a template's includes to partials. A partial may be named with or without `.njk`. A trusted one has no fault, and
 * reads only variables that are always there.
 */
export function link(
  program: Program,
  partials: ReadonlyMap<string, Program>,
  owner: string,
  isTrusted: (partial: Program) => boolean = () => false,
): LinkedTemplate {
  const find = (name: string) => partials.get(name) ?? partials.get(name.replace(/\.njk$/, ""));

  /** The free variables of the template, and of each partial that it reaches. */
  const follow = (isSkipped?: typeof isTrusted) => {
    const known = new Map<Program, ReadonlyMap<string, string>>();
    const readsOf = (current: Program, trail: readonly Program[]): ReadonlyMap<string, string> => {
      const reads = new Map(current.reads);
      for (const { name, place, optional, bound } of current.includes) {
        const partial = find(name);
        if (partial ? isSkipped?.(partial) : optional) continue;
        if (!partial) {
          throw new TemplateFault(
            "TEMPLATE_SYNTAX",
            `unknown partial "${name}"`,
            place,
            suggest(name, partials.keys()),
          );
        }
        if (trail.includes(partial))
          throw new TemplateFault("TEMPLATE_SYNTAX", `partial "${name}" includes itself`, place);
        for (const [variable, at] of known.get(partial) ?? readsOf(partial, [...trail, partial])) {
          if (!bound.has(variable) && !reads.has(variable)) reads.set(variable, at);
        }
      }
      known.set(current, reads);
      return reads;
    };
    return { reads: blaming(owner, () => readsOf(program, [])), known };
  };
  const whole = lazily(follow);

  return {
    ownReads: follow(isTrusted).reads,
    get reads() {
      return whole().reads;
    },
    get partials() {
      return new Set([...partials].filter(([, partial]) => whole().known.has(partial)).map(([name]) => name));
    },
    render: (variables) => {
      const scope = rootScope(variables, owner, (name, inner) => {
        inner.spend();
        return find(name)?.run(inner) ?? "";
      });
      return blaming(owner, () => program.run(scope));
    },
  };
}

/** An error for each free variable that is not known, whether or not a render would reach it. */
export function unknownVariables(
  reads: LinkedTemplate["reads"],
  known: readonly string[],
  owner: string,
): IoriPromptError[] {
  return [...reads]
    .filter(([name]) => !known.includes(name))
    .map(([name, at]) =>
      new TemplateFault("VARIABLE_UNKNOWN", `unknown variable "${name}"`, at, suggest(name, known)).in(owner),
    );
}
