import { dirname, join, resolve } from "node:path";
import { copyData, isMap, toList } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { readContext } from "../../core/contracts/read-context.js";
import { isInside, statOf } from "../../core/files/paths.js";
import { readOwnData } from "../../core/files/yaml.js";
import { type Case, validate } from "../../core/generated/cases.js";
import { checked } from "../../core/schema/faults.js";
import { toText } from "../../prompt/bundle/to-text.js";
import type { Layer } from "../../prompt/presets/layer.js";
import type { ResolvedPreset } from "../../prompt/presets/resolve.js";
import { inputOf } from "../model/ask.js";
import { type Command, runCommand } from "../model/run-command.js";
import { openWorkspace, type Workspace } from "../workspace.js";
import { goldenFailures, replyFailures, textFailures } from "./expectations.js";

export interface CaseToRun {
  readonly preset: ResolvedPreset;
  readonly folder: string;
  readonly data: Case;
}

export interface CaseResult {
  readonly preset: string;
  readonly name: string;
  readonly blocking: boolean;
  /** `skipped` is a case that expects only a reply, in a run with no command. */
  readonly status: "passed" | "failed" | "skipped";
  readonly failures: readonly string[];
}

export interface RunOptions {
  readonly update: boolean;
  /** Takes a PromptBundle on standard input, and prints a model's reply. */
  readonly command: Command | undefined;
  /** The format in which it reads a prompt. */
  readonly send: string;
  readonly model?: string;
  readonly timeoutSeconds: number;
}

/** A case in code may be spelled as its type is, or as in a file. */
function respelled(data: unknown): unknown {
  if (!isMap(data)) return data;
  const snakeCase = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [snakeCase(key), key === "expect" ? respelled(value) : value]),
  );
}

/** The cases of a preset in code, or those in a preset's own folder. They are not inherited. */
export function casesOf(preset: ResolvedPreset, root: string): CaseToRun[] {
  const { folder: own, origin, files, cases } = preset.layers.findLast(({ adjusts }) => !adjusts) as Layer;
  const folder = own ?? root;
  const file = own && files && ["cases.yaml", "cases.yml"].find((name) => statOf(join(folder, name)));
  const name = file ? `${dirname(origin)}/${file}` : `"cases" of preset ${preset.name} (${origin})`;
  const given = file
    ? readOwnData(join(folder, file), name)
    : Array.isArray(cases)
      ? copyData(cases, name).map(respelled)
      : cases;
  return checked(validate, given ?? [], "PRESET_INVALID", `${name} is not a valid list of cases`).map((data) => ({
    preset,
    folder,
    data,
  }));
}

async function failuresOf(
  { preset, folder, data }: CaseToRun,
  workspace: Workspace,
  options: RunOptions,
): Promise<string[]> {
  const { seeds, root, expect, now = "2000-01-01T00:00:00Z" } = data;
  // A pack's cases are a stranger's: they name nothing outside their folder.
  const inFolder = (path: string) => {
    if (isInside(folder, resolve(folder, path))) return resolve(folder, path);
    throw new IoriPromptError("PRESET_INVALID", `${path} is outside the preset's folder`);
  };
  const specs =
    root === undefined ? workspace : await openWorkspace({ cwd: inFolder(root), config: false, confined: true });
  const context = readContext(seeds ? await specs.context(toList(seeds)) : { items: [] });
  const { bundle } = await workspace.build(
    context,
    {
      preset,
      language: data.language,
      inputs: data.inputs,
      history: data.history,
      maxTokens: data.max_tokens,
      extraInstruction: data.extra_instruction,
      offsetUnit: "codepoint",
      environment: { now, cwd: "/project" },
    },
    { isCase: true },
  );

  const prompt = toText(bundle);
  const failures = textFailures("the prompt", prompt, expect.contains, expect.not_contains);
  if (expect.golden) failures.push(...goldenFailures(inFolder(expect.golden), expect.golden, prompt, options.update));
  if (options.command === undefined) return failures;
  const run = await runCommand(options.command, inputOf(bundle, options), options.timeoutSeconds);
  return [...failures, ...("failure" in run ? [run.failure] : replyFailures(bundle, run.output, expect))];
}

/** Whatever goes wrong fails this case alone. */
export async function runCase(presetCase: CaseToRun, workspace: Workspace, options: RunOptions): Promise<CaseResult> {
  const { name, blocking = true, expect } = presetCase.data;
  const failures = await failuresOf(presetCase, workspace, options).catch((error) => {
    if (error instanceof IoriPromptError) return [error.message];
    throw error;
  });
  const isIdle = options.command === undefined && Object.keys(expect).every((key) => key.startsWith("reply"));
  return {
    preset: presetCase.preset.name,
    name,
    blocking,
    status: failures.length > 0 ? "failed" : isIdle ? "skipped" : "passed",
    failures,
  };
}
