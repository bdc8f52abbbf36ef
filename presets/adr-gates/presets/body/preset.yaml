name: adr.body
version: "1.0.1"
description: Write the ADR itself, in Markdown
needs_context: false
params: { temperature: 0.6, max_output_tokens: 6000 }
input_schema:
  type: object
  additionalProperties: false
  required: [title, context, options, mode]
  properties:
    title: { type: string, minLength: 1, description: The decision in one line }
    context: { type: string, minLength: 1, description: Why a decision is needed }
    options: { type: string, minLength: 1, description: "The options, and the one that the author favours" }
    mode: { enum: [Light, Standard, Critical], description: "How much is at stake, from adr.triage" }
