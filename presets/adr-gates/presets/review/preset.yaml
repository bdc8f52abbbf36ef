name: adr.review
version: "1.0.1"
description: Annotate an ADR as one reviewer would
needs_context: false
params: { temperature: 0.4, max_output_tokens: 3000 }
input_schema:
  type: object
  additionalProperties: false
  required: [body, role, focus]
  properties:
    body: { type: string, minLength: 1, description: The ADR in Markdown }
    role: { type: string, minLength: 1, description: "Who reviews, such as a site reliability engineer" }
    focus: { type: string, minLength: 1, description: What that reviewer looks at }
output_schema:
  type: object
  additionalProperties: false
  required: [annotations]
  properties:
    annotations:
      type: array
      minItems: 1
      items:
        type: object
        additionalProperties: false
        required: [quote, type, comment]
        properties:
          quote: { type: string, minLength: 1 }
          type: { enum: [strength, concern, suggestion] }
          comment: { type: string, minLength: 1 }
