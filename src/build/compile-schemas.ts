import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { compile } from "json-schema-to-typescript";

const OUT = "src/core/generated";
const BANNER = "// Generated from schemas/ by the build.\n";

/** Ajv writes `require` for its helpers even in a module. */
function withImports(code: string): string {
  const helpers: string[] = [];
  const body = code.replace(/require\("(.+?)"\)/g, (_, helper) => `helper${helpers.push(helper)}`);
  if (/\brequire\s*\(/.test(body)) throw new Error("ajv wrote a require() of a form that the build does not know");
  return helpers.map((helper, i) => `import helper${i + 1} from "${helper}.js";\n`).join("") + body;
}

/** To gather the faults of a long list takes quadratic time, and a message shows only the first. */
function withFewFaults(code: string): string {
  const parts = code.split(": vErrors.concat(");
  // Each call of another schema's validator is followed by one.
  const calls = code.match(/\{instancePath[^{}]*\}\)\)\)\{/g) ?? [];
  if (parts.length - 1 !== calls.length) throw new Error("ajv gathers faults in a way that the build does not know");
  return parts.join(": vErrors.length > 100 ? vErrors : vErrors.concat(");
}

/** Most of a validator is the text of its faults, which Node must parse at each start. `toFault` reads only some of it. */
const withShortFaults = (code: string) =>
  code
    .replace(/schemaPath:"[^"]*",|(?<=,)schema:[\w.]+,(?=parentSchema:)/g, "")
    .replace(/(?<=keyword:"type",)params:\{[^{}]*\},message:"[^"]*",/g, "")
    .replace(/(?<=keyword:"(?:required|additionalProperties)",params:\{[^{}]*\},)message:(?:"[^"]*"\+?)+,/g, "")
    .replace(
      /if\(vErrors === null\)\{vErrors = \[(err\d+)\];\}else \{vErrors\.push\(\1\);\}/g,
      "(vErrors ??= []).push($1);",
    );

/** A `$ref` that has a description beside it gets a numbered copy of its type, such as `Globs2`. */
function withOneName(types: string): string {
  const names = Array.from(types.matchAll(/^export type ([A-Za-z]+) = /gm), ([, name]) => name).join("|") || "(?!)";
  const copy = new RegExp(String.raw`(?:/\*\*\n(?: \*.*\n)*? \*/\n)?export type (?:${names})\d+ = [^\n{]*\n`, "g");
  const rest = types.replace(copy, "");
  return rest.replace(new RegExp(String.raw`\b(${names})\d+\b`, "g"), (numbered, name) =>
    rest.includes(`export type ${numbered} `) ? numbered : name,
  );
}

/**
 * Writes a type and a validator for each schema, so that neither can drift from it and the compiler of ajv stays
 * out of start-up. `NAME.schema.json` becomes `NAME.js`, which exports `validate`, and `NAME.d.ts`.
 */
export async function compileSchemas(): Promise<void> {
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    inlineRefs: false,
    code: { source: true, esm: true },
  });
  const schemas = readdirSync("schemas")
    .filter((file) => file.endsWith(".schema.json"))
    .map((file) => ({ file, schema: JSON.parse(readFileSync(`schemas/${file}`, "utf8")) }));
  for (const { file, schema } of schemas) ajv.addSchema(schema, file);

  mkdirSync(OUT, { recursive: true });
  for (const { file, schema } of schemas) {
    const name = file.replace(".schema.json", "");
    writeFileSync(
      `${OUT}/${name}.js`,
      BANNER + withImports(withShortFaults(withFewFaults(standalone.default(ajv, { validate: file })))),
    );

    const options = { cwd: "schemas", additionalProperties: false, bannerComment: BANNER, format: false };
    const types = withOneName(await compile(structuredClone(schema), name, options));
    const validator = `export declare const validate: import("../schema/faults.js").Validator<${schema.title}>;\n`;
    writeFileSync(`${OUT}/${name}.d.ts`, `${types}\n${validator}`);
  }
}
