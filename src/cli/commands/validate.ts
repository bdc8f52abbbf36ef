import { IoriPromptError } from "../../base/error.js";
import { checkReply } from "../../replies/validate-reply.js";
import { faultLine } from "../../schema/faults.js";
import { HelpWanted, type Result, readArgument, type Shell } from "../shell.js";
import { isTerminal } from "../streams.js";

export async function validate({ args: [file], flags, open }: Shell<{ preset?: string }>): Promise<Result> {
  if (flags.preset === undefined) throw new IoriPromptError("USAGE", "validate needs --preset NAME");
  const { name, outputSchema } = await (await open()).preset(flags.preset);
  if (file === undefined && isTerminal(0)) throw new HelpWanted();
  const result = checkReply(name, outputSchema, await readArgument(file ?? "-", "json"));
  const text = () => (result.ok ? [JSON.stringify(result.value, null, 2)] : result.faults.map(faultLine));
  return { json: result, text: () => `${text().join("\n")}\n`, failed: !result.ok };
}
