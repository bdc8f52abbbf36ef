name: adr.judge
version: "1.0.1"
description: Merge two lists of findings, and say what to do about each
needs_context: false
params: { temperature: 0, max_output_tokens: 4000 }
input_schema:
  type: object
  additionalProperties: false
  required: [devil_advocate_findings, premortem_findings, mode]
  properties:
    devil_advocate_findings:
      description: The findings of adr.devils-advocate
      type: array
      items: { type: object, required: [title, severity, evidence] }
    premortem_findings:
      description: The findings of adr.premortem
      type: array
      items: { type: object, required: [title, severity, evidence] }
    mode: { enum: [Light, Standard, Critical], description: "How much is at stake, from adr.triage" }
output_schema:
  type: object
  additionalProperties: false
  required: [summary, findings]
  properties:
    summary: { type: string, minLength: 1 }
    findings:
      type: array
      maxItems: 10
      items:
        type: object
        additionalProperties: false
        required: [source, title, severity, actionability, evidence, suggested_action, dedupe_group]
        properties:
          source: { enum: [devil_advocate, premortem, both] }
          title: { type: string, minLength: 1 }
          severity: { enum: [critical, high, medium, low] }
          evidence: { type: string, minLength: 1 }
          suggested_action: { type: string, minLength: 1 }
          actionability: { enum: [block, revise_adr, add_to_risks, monitor] }
          dedupe_group: { type: string, minLength: 1 }
