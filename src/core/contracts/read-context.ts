import { isMap } from "../base/data.js";
import { validate } from "../generated/context-bundle.js";
import { checked, faultsOf } from "../schema/faults.js";
import type { ReadContext } from "./context.js";
import { EXTRAS, withDefaults } from "./with-defaults.js";

/** Unknown fields are allowed, so another tool may have its own `score` or `work`. One that is not like ours is unknown. */
function withoutForeignFields(value: unknown): unknown {
  const paths = faultsOf(validate, value).map(({ path }) => path.split("/"));
  const foreign = new Set(paths.flatMap((path) => path.find((key) => EXTRAS.has(key)) ?? []));
  const without = (data: unknown, inner?: string): unknown => {
    if (Array.isArray(data)) return data.map((member) => without(member, inner));
    if (!isMap(data)) return data;
    const known = Object.fromEntries(Object.entries(data).filter(([key]) => !foreign.has(key)));
    return inner && inner in data
      ? { ...known, [inner]: without(data[inner], inner === "items" ? "sections" : undefined) }
      : known;
  };
  return foreign.size > 0 ? without(value, "items") : value;
}

/** Checks a ContextBundle that we were given, and fills in its defaults. */
export function readContext(value: unknown, source = "the context"): ReadContext {
  return withDefaults(
    validate(value)
      ? value
      : checked(validate, withoutForeignFields(value), "CONTEXT_INVALID", `${source} is not a valid ContextBundle`),
  );
}
