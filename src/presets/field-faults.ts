import type { DataMap } from "../base/data.js";
import { validate } from "../generated/preset.js";
import { type Fault, faultsOf } from "../schema/faults.js";

/** The ways in which a preset's fields break schemas/preset.schema.json. */
export function fieldFaults(fields: DataMap): Fault[] {
  return faultsOf(validate, fields);
}
