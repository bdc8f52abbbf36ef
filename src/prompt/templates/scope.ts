import { type DataMap, own } from "../../core/base/data.js";
import { enforce } from "../../core/base/limits.js";

/** The state of one render, as one block of a template sees it. */
export interface Scope {
  get(name: string): unknown;
  /** Assigns in the nearest block that has the name, else in this one. */
  set(name: string, value: unknown): void;
  /** A block inside this one. A `sealed` one, as an include is, assigns nothing outside itself. */
  open(locals: Map<string, unknown>, sealed?: boolean): Scope;
  /** Counts a step, and the size of its result, against the limit on a template's work. */
  spend(result?: unknown): void;
  include(name: string, scope: Scope): string;
}

const STEP = 32;

export function rootScope(variables: Readonly<DataMap>, owner: string, include: Scope["include"]): Scope {
  let work = 0;
  const subject = `the rendering of ${owner}`;
  const spend = (result?: unknown) => {
    work += STEP + (typeof result === "string" || Array.isArray(result) ? result.length : 0);
    enforce("work", work, subject);
  };
  const open = (locals: Map<string, unknown>, outer: Scope["get"], assignable: Map<string, unknown>[]): Scope => {
    const get = (name: string) => (locals.has(name) ? locals.get(name) : outer(name));
    return {
      get,
      set: (name, value) => void ([locals, ...assignable].find((block) => block.has(name)) ?? locals).set(name, value),
      open: (inner, sealed) => open(inner, get, sealed ? [] : [locals, ...assignable]),
      spend,
      include,
    };
  };
  return open(new Map(), (name) => own(variables, name), []);
}
