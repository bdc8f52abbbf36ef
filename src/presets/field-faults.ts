import type { DataMap } from "../contracts/data.js";
import { type Fault, faultsOf } from "../contracts/faults.js";
import { validate } from "../contracts/generated/preset.js";

/** The ways in which a preset's fields break schemas/preset.schema.json. */
export function fieldFaults(fields: DataMap): Fault[] {
  return faultsOf(validate, fields);
}
