name: adr.consistency
version: "1.0.1"
description: Check a draft against the existing ADRs, which are its context
ordering:
  prefer: ["decision*", "決定*", consequences]
params: { temperature: 0, max_output_tokens: 3000 }
input_schema:
  type: object
  additionalProperties: false
  required: [draft]
  properties:
    draft: { type: string, minLength: 1, description: "The new ADR, or its draft" }
output_schema:
  type: object
  additionalProperties: false
  required: [conflicts, verdict, rejection_hint, summary_md]
  properties:
    conflicts:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [adr_number, adr_title, severity, reason]
        properties:
          adr_number: { type: string, minLength: 1 }
          adr_title: { type: string, minLength: 1 }
          severity: { enum: [critical, high, medium, low] }
          reason: { type: string, minLength: 1 }
    verdict: { enum: [PASS, CONFLICT, SUPERSEDE, INFO] }
    rejection_hint: { type: [string, "null"], maxLength: 150 }
    summary_md: { type: string, minLength: 1 }
