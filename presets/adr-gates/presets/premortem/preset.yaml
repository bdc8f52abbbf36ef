name: adr.premortem
version: "1.0.1"
description: Imagine that the decision has failed six months on, and say how
needs_context: false
params: { temperature: 0.7, max_output_tokens: 3000 }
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
  required: [findings]
  properties:
    findings:
      type: array
      minItems: 3
      maxItems: 5
      items:
        type: object
        additionalProperties: false
        required: [title, severity, evidence, suggested_action, category, probability]
        properties:
          title: { type: string, minLength: 1 }
          severity: { enum: [critical, high, medium, low] }
          evidence: { type: string, minLength: 1 }
          suggested_action: { type: string, minLength: 1 }
          category: { enum: [technical, operational, business_regulatory, cognitive] }
          probability: { enum: [likely, possible, unlikely] }
