name: adr.triage
version: "1.0.1"
description: Decide whether a draft deserves an ADR, and how much review it needs
needs_context: false
params: { temperature: 0, max_output_tokens: 1000 }
input_schema:
  type: object
  additionalProperties: false
  required: [title, context, options]
  properties:
    title: { type: string, minLength: 1, description: The decision in one line }
    context: { type: string, minLength: 1, description: Why a decision is needed }
    options: { type: string, minLength: 1, description: "The options, and the one that the author favours" }
output_schema:
  type: object
  additionalProperties: false
  required: [is_adr_worthy, mode, reason, suggested_title]
  properties:
    is_adr_worthy: { type: boolean }
    mode: { enum: [Light, Standard, Critical, null] }
    reason: { type: string, minLength: 1, maxLength: 80 }
    suggested_title: { type: [string, "null"], maxLength: 30 }
