version: "1.0.0"
description: List the ways in which an attacker could abuse a spec
extends: default.review
ordering:
  prefer: ["*errors", "*acceptance*", schema]
input_schema:
  type: object
  properties:
    attacker: { type: string, default: a passer-by, description: Who tries it }
output_schema:
  type: object
  additionalProperties: false
  required: [threats]
  properties:
    threats:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [spec, attack, severity]
        properties:
          spec: { type: string }
          attack: { type: string, maxLength: 200 }
          severity: { enum: [high, medium, low] }
params:
  temperature: 0.2
