import { printable } from "../../../core/base/text.js";
import { passagesText } from "../../views/passage-text.js";
import type { ContextFlags } from "../build-from-flags.js";
import { contextOptionsOf } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";

export async function search({ args, flags, open }: Shell<ContextFlags>): Promise<Result> {
  const result = await (await open()).search(args.length > 0 ? args.join(" ") : [], await contextOptionsOf(flags));
  return { json: result, text: () => printable(passagesText(result.hits)) };
}
