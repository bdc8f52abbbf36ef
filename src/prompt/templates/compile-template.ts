import { copyData, type JsonSchema } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { isClosed } from "../../core/schema/inputs.js";
import { refuseSnakeCase } from "../../core/schema/options.js";
import type { Schema } from "../../core/schema/standard.js";
import { toJsonSchema } from "../../core/schema/standard.js";
import { checkSchema } from "../../core/schema/user-schema.js";
import { ENVIRONMENT_NAMES, type Environment, variablesOf } from "./environment.js";
import { type InputContract, resolveInputs, undeclaredVariables } from "./inputs.js";
import { compileProgram, link } from "./link.js";

/** The options of {@link compileTemplate}. */
export interface CompileTemplateOptions {
  /** What error messages call the template, such as its file. */
  name?: string;
  /** What `{% include %}` may name. */
  partials?: Readonly<Record<string, string>>;
  /** Declares the template's own variables. With it, an unknown variable fails at once and not at the first render. */
  inputSchema?: Schema;
}

/** A template that has been parsed and checked. */
export interface CompiledTemplate {
  /** The text, less trailing white space. The same arguments give the same bytes. */
  render(options?: { environment?: Environment; inputs?: Readonly<Record<string, unknown>> }): string;
}

/**
 * Parses a template on its own, outside any preset: an agent's system prompt, for one.
 *
 * @example
 * ```ts
 * const template = compileTemplate("Your tools: {{ tools | join(', ') }}.");
 * template.render({ environment: { tools: ["read", "edit"] } });
 * ```
 */
export function compileTemplate(source: string, options: CompileTemplateOptions = {}): CompiledTemplate {
  refuseSnakeCase(options, ["inputSchema"]);
  const { name = "template", partials = {}, inputSchema } = options;
  const owner = options.name ? `template ${name}` : "the template";
  const compile = (text: unknown, file: string) => {
    if (typeof text !== "string") throw new IoriPromptError("USAGE", `the source of ${file} must be a string`);
    return compileProgram(text, file, owner);
  };
  const programs = new Map(Object.entries(partials).map(([key, text]) => [key, compile(text, `partials.${key}`)]));
  const { reads, render } = link(compile(source, name), programs, owner);

  const schema = copyData(toJsonSchema(inputSchema, `the input schema of ${owner}`), "the input schema") as
    | JsonSchema
    | undefined;
  const contract: InputContract = { owner, schema, values: {}, builtIn: ENVIRONMENT_NAMES, reads, opaque: false };
  if (schema) checkSchema(schema, {}, "input", owner);
  const [undeclared] = isClosed(schema) ? undeclaredVariables(contract) : [];
  if (undeclared) throw undeclared;

  return {
    render: ({ environment = {}, inputs = {} } = {}) =>
      render(variablesOf(environment, resolveInputs(contract, inputs, checkSchema))).trimEnd(),
  };
}
