name: adr.cross-validation
version: "1.0.1"
description: Check whether findings undermine the scores that the decision rests on
needs_context: false
params: { temperature: 0, max_output_tokens: 4000 }
input_schema:
  type: object
  additionalProperties: false
  required: [findings, matrix, title, context, options, body]
  properties:
    findings:
      description: The findings of adr.judge
      type: array
      items: { type: object, required: [title, severity, evidence] }
    matrix:
      description: The must-have axes, each with the score that the author gave the chosen option
      type: array
      minItems: 1
      items:
        type: object
        required: [axis, score]
        properties:
          axis: { type: string, minLength: 1 }
          score: { type: number }
    title: { type: string, minLength: 1, description: The decision in one line }
    context: { type: string, minLength: 1, description: Why a decision is needed }
    options: { type: string, minLength: 1, description: "The options, and the one that the author favours" }
    body: { type: string, minLength: 1, description: The ADR that adr.body wrote }
output_schema:
  type: object
  additionalProperties: false
  required: [verdicts]
  properties:
    verdicts:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [finding_title, must_axis, must_score, reasoning, undermines, body_only_mitigation]
        properties:
          finding_title: { type: string, minLength: 1 }
          must_axis: { type: [string, "null"] }
          must_score: { type: [number, "null"] }
          reasoning: { type: string, minLength: 1 }
          undermines: { type: boolean }
          body_only_mitigation: { type: boolean }
