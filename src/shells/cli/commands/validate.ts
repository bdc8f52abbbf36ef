import { IoriPromptError } from "../../../core/base/error.js";
import { parseJson, plural, printable } from "../../../core/base/text.js";
import { validate as isPromptBundle } from "../../../core/generated/prompt-bundle.js";
import { checked, faultLine } from "../../../core/schema/faults.js";
import { checkCitations } from "../../../prompt/replies/check-citations.js";
import { checkReply, type ReplyResult } from "../../../prompt/replies/validate-reply.js";
import { HelpWanted, type Result, readArgument, type Shell } from "../shell.js";
import { isTerminal } from "../streams.js";

const linesOf = (result: ReplyResult) =>
  result.ok ? [JSON.stringify(result.value, null, 2)] : result.faults.map(faultLine);

async function againstPrompt(path: string, readReply: () => Promise<string>): Promise<Result> {
  const hint = 'A PromptBundle comes from "iori-prompt prompt --format json".';
  const data = parseJson(await readArgument(path, "json"), path, hint);
  const bundle = checked(isPromptBundle, data, "USAGE", `${path} is not a PromptBundle. ${hint}`);
  const reply = await readReply();
  if (reply.trim() === "" && !bundle.metadata.output_schema) throw new IoriPromptError("USAGE", "the reply is empty");
  const shape = bundle.metadata.output_schema && checkReply(bundle.preset, bundle.metadata.output_schema, reply);
  const { citations } = checkCitations(bundle, shape?.ok ? shape.value : reply);
  const wrong = citations.flatMap(({ file, line, fault }) => (fault ? printable(`${file}:${line}: ${fault}`) : []));
  const ok = (shape?.ok ?? true) && wrong.length === 0;
  const summary = `${plural(citations.length, "citation")}, ${wrong.length} false`;
  const rows = ok && shape ? linesOf(shape) : [...(shape && !shape.ok ? linesOf(shape) : []), ...wrong, summary];
  return { json: { ...shape, ok, citations }, text: () => `${rows.join("\n")}\n`, failed: !ok };
}

export async function validate({
  args: [file],
  flags,
  open,
}: Shell<{ preset?: string; prompt?: string }>): Promise<Result> {
  if ((flags.preset === undefined) === (flags.prompt === undefined))
    throw new IoriPromptError("USAGE", "validate needs --preset NAME or --prompt FILE, and only one of them");
  const readReply = () => {
    if (file === undefined && isTerminal(0)) throw new HelpWanted();
    return readArgument(file ?? "-", "json");
  };
  if (flags.prompt !== undefined) return againstPrompt(flags.prompt, readReply);
  const { name, outputSchema } = await (await open()).preset(flags.preset);
  const result = checkReply(name, outputSchema, await readReply());
  return { json: result, text: () => `${linesOf(result).join("\n")}\n`, failed: !result.ok };
}
