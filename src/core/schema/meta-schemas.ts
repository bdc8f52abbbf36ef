// The schemas of schemas, as JSON Schema publishes them. The build inlines the copies that ajv ships.
import applicator from "ajv/dist/refs/json-schema-2020-12/meta/applicator.json" with { type: "json" };
import content from "ajv/dist/refs/json-schema-2020-12/meta/content.json" with { type: "json" };
import core from "ajv/dist/refs/json-schema-2020-12/meta/core.json" with { type: "json" };
import format from "ajv/dist/refs/json-schema-2020-12/meta/format-annotation.json" with { type: "json" };
import metaData from "ajv/dist/refs/json-schema-2020-12/meta/meta-data.json" with { type: "json" };
import unevaluated from "ajv/dist/refs/json-schema-2020-12/meta/unevaluated.json" with { type: "json" };
import validation from "ajv/dist/refs/json-schema-2020-12/meta/validation.json" with { type: "json" };
import modern from "ajv/dist/refs/json-schema-2020-12/schema.json" with { type: "json" };
import draft7 from "ajv/dist/refs/json-schema-draft-07.json" with { type: "json" };
import type { JsonSchema } from "../base/data.js";

export const META_SCHEMAS: readonly JsonSchema[] = [
  modern,
  draft7,
  core,
  applicator,
  unevaluated,
  validation,
  metaData,
  format,
  content,
];

export const metaSchemaFor = (isModern: boolean): JsonSchema => (isModern ? modern : draft7);
