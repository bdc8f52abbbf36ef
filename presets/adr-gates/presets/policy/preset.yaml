name: adr.policy
version: "1.0.1"
description: Check a draft against the organisation's written policy
needs_context: false
params: { temperature: 0, max_output_tokens: 3000 }
input_schema:
  type: object
  additionalProperties: false
  required: [draft, policy]
  properties:
    draft: { type: string, minLength: 1, description: "The new ADR, or its draft" }
    policy:
      {
        type: string,
        minLength: 1,
        description: "The priorities, the risks that are accepted, and the technical constraints",
      }
output_schema:
  type: object
  additionalProperties: false
  required: [priority_alignment, accepted_risks, unaccepted_risks, tech_constraint_violations, summary_md]
  properties:
    priority_alignment:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [priority, label, aligned, comment]
        properties:
          priority: { type: integer, minimum: 1 }
          label: { type: string, minLength: 1 }
          aligned: { type: boolean }
          comment: { type: string, minLength: 1 }
    accepted_risks: &texts { type: array, items: { type: string, minLength: 1 } }
    unaccepted_risks: *texts
    tech_constraint_violations: *texts
    summary_md: { type: string, minLength: 1 }
