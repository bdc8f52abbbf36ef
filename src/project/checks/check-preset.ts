import { own } from "../../core/base/data.js";
import { attempt, type IoriPromptError, lines } from "../../core/base/error.js";
import { didYouMean, listOf } from "../../core/base/near-match.js";
import { refuse } from "../../core/schema/faults.js";
import { propertiesOf, typesOf } from "../../core/schema/inputs.js";
import { checkSchema } from "../../core/schema/user-schema.js";
import { BUILT_IN } from "../../prompt/presets/layer.js";
import { inputContract, type ResolvedPreset, trialLanguages } from "../../prompt/presets/resolve.js";
import { programsOf } from "../../prompt/presets/template-stack.js";
import { TARGETS } from "../../prompt/providers/to-request.js";
import { doubtsIn } from "../../prompt/templates/doubts.js";
import { inputsRead, undeclaredVariables } from "../../prompt/templates/inputs.js";
import type { CheckFinding } from "./finding.js";
import { misspeltKeywords } from "./misspelt-keywords.js";

/** A translation may differ in these and still say the same. */
const INCIDENTAL = ["parent", "language", "preset"];

function schemaFindings({ name: preset, inputSchema, outputSchema, inputs }: ResolvedPreset): CheckFinding[] {
  const findings: CheckFinding[] = [];
  const note = ({ code, message }: IoriPromptError) =>
    findings.push({ kind: code === "SCHEMA_INVALID" ? "schema" : "input", preset, message });
  const owner = `preset ${preset}`;
  if (outputSchema) attempt(() => checkSchema(outputSchema, null, "output", owner), note);
  const checkOwnInputs = () => {
    // The caller may give what is missing, but what the preset and the defaults give must be right.
    const values: Record<string, unknown> = structuredClone(inputs);
    const faults = inputSchema ? checkSchema(inputSchema, values, "input", owner) : [];
    refuse(
      faults.filter(({ path }) => Object.hasOwn(values, `${path.split("/")[1]}`)),
      "INPUT_INVALID",
      `${owner} has wrong inputs of its own`,
    );
  };
  attempt(checkOwnInputs, note);
  return findings;
}

/** What is wrong with a preset that loads. Where a template did not parse, what it reads cannot be known. */
export function checkPreset(resolved: ResolvedPreset, parsed: boolean): CheckFinding[] {
  const preset = resolved.name;
  const contract = inputContract(resolved);
  const undeclared = undeclaredVariables(contract).map(({ message }) => ({ kind: "variable", preset, message }));
  if (!parsed || contract.opaque) return [...undeclared, ...schemaFindings(resolved)];

  const inputs = Object.keys({ ...propertiesOf(contract.schema), ...contract.values });
  const unused = inputs
    .filter((name) => !contract.reads.has(name))
    .map((name) => ({ kind: "input", preset, message: `preset ${preset} never uses its input "${name}"` }));
  const used = [...contract.reads.keys()].filter(
    (name) => inputs.includes(name) || (contract.builtIn.includes(name) && !INCIDENTAL.includes(name)),
  );
  const uneven = trialLanguages(resolved).flatMap((language) => {
    const { reads } = inputContract(resolved, [language]);
    const lacking = used.filter((name) => !reads.has(name));
    const message = `preset ${preset} does not use ${listOf(lacking)} in ${language}, and does in another language`;
    return lacking.length > 0 ? { kind: "language", preset, message } : [];
  });
  return [...undeclared, ...unused, ...uneven, ...schemaFindings(resolved)];
}

function doubtsAboutTemplates(preset: ResolvedPreset): string[] {
  const { inputSchema, inputs: values, layers } = preset;
  const declared = propertiesOf(inputSchema);
  const read = inputsRead(inputContract(preset));
  const inputs = {
    isInput: (name: string) => read.includes(name) || Object.hasOwn(declared, name) || Object.hasOwn(values, name),
    isTyped: (name: string) => typesOf(own(declared, name), inputSchema).length > 0,
  };
  return layers
    .filter(({ origin }) => origin !== BUILT_IN)
    .flatMap(programsOf)
    .flatMap((program) => doubtsIn(program, inputs));
}

/** What is legal, and may not be what its author meant. */
export function doubtsAbout(preset: ResolvedPreset): string[] {
  const { name, inputSchema, outputSchema, params } = preset;
  // Any other name may be that of a provider of the AI SDK.
  const providers = Object.keys(params.providerOptions ?? {}).flatMap((provider) => {
    const near = !Object.hasOwn(TARGETS, provider) && didYouMean(provider, Object.keys(TARGETS));
    return near ? lines(`preset ${name} has provider_options for the unknown provider "${provider}"`, near) : [];
  });
  return [
    ...misspeltKeywords(inputSchema, `the input schema of preset ${name}`),
    ...misspeltKeywords(outputSchema, `the output schema of preset ${name}`),
    ...doubtsAboutTemplates(preset),
    ...providers,
  ];
}
