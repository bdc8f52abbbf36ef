import { checkReply } from "../../replies/validate-reply.js";
import { type Result, readArgument, type Shell } from "../shell.js";
import { isTerminal } from "../streams.js";

export async function validate({ args: [file], flags, open, usage }: Shell<{ preset: string }>): Promise<Result> {
  const { name, outputSchema } = await (await open()).preset(flags.preset);
  if (file === undefined && isTerminal(0)) usage();
  const result = checkReply(name, outputSchema, await readArgument(file ?? "-", "json"));
  const text = () =>
    result.ok
      ? [JSON.stringify(result.value, null, 2)]
      : result.faults.map(({ path, message }) => `${path} ${message}`.trim());
  return { json: result, text: () => `${text().join("\n")}\n`, failed: !result.ok };
}
