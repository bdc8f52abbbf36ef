import { dirname, join, resolve } from "node:path";
import { toList } from "../base/data.js";
import { IoriPromptError } from "../base/error.js";
import { toText } from "../bundle/to-text.js";
import { readContext } from "../contracts/read-context.js";
import { isInside, statOf } from "../files/paths.js";
import { readOwnData } from "../files/yaml.js";
import { type Case, validate } from "../generated/cases.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import { openWorkspace, type Workspace } from "../project/workspace.js";
import { checked } from "../schema/faults.js";
import { goldenFailures, replyFailures, textFailures } from "./expectations.js";
import { runCommand } from "./run-command.js";

export interface PresetCase {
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
  readonly command: string | undefined;
  readonly timeoutSeconds: number;
}

/** The cases in a preset's own folder. They are not inherited. */
export function casesOf(preset: ResolvedPreset): PresetCase[] {
  const { folder, origin = "" } = preset.layers.findLast(({ adjusts }) => !adjusts) ?? {};
  const file = folder && ["cases.yaml", "cases.yml"].find((name) => statOf(join(folder, name)));
  if (!folder || !file) return [];
  const name = `${dirname(origin)}/${file}`;
  const cases = checked(
    validate,
    readOwnData(join(folder, file), name) ?? [],
    "PRESET_INVALID",
    `${name} is not a valid list of cases`,
  );
  return cases.map((data) => ({ preset, folder, data }));
}

async function failuresOf(
  { preset, folder, data }: PresetCase,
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
  const { bundle } = await workspace.build(context, {
    preset,
    language: data.language,
    inputs: data.inputs,
    maxTokens: data.max_tokens,
    extraInstruction: data.extra_instruction,
    offsetUnit: "codepoint",
    environment: { now, cwd: "/project" },
  });

  const prompt = toText(bundle);
  const failures = textFailures("the prompt", prompt, expect.contains, expect.not_contains);
  if (expect.golden) failures.push(...goldenFailures(inFolder(expect.golden), expect.golden, prompt, options.update));
  if (options.command === undefined) return failures;
  const run = await runCommand(options.command, JSON.stringify(bundle), options.timeoutSeconds);
  return [...failures, ...("failure" in run ? [run.failure] : replyFailures(bundle, run.output, expect))];
}

/** Whatever goes wrong fails this case alone. */
export async function runCase(presetCase: PresetCase, workspace: Workspace, options: RunOptions): Promise<CaseResult> {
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
