name: adr.scoring
version: "1.0.1"
description: Score an ADR on ten criteria against its mode's threshold
needs_context: false
params: { temperature: 0.4, max_output_tokens: 4000, samples: 5 }
input_schema:
  type: object
  additionalProperties: false
  required: [body, mode]
  properties:
    body: { type: string, minLength: 1, description: The ADR in Markdown }
    mode: { enum: [Light, Standard, Critical], description: "How much is at stake, from adr.triage" }
    thresholds:
      description: The least total that passes, by mode
      type: object
      additionalProperties: false
      default: { Light: 35, Standard: 40, Critical: 45 }
      properties:
        Light: { type: integer, minimum: 0, maximum: 50, default: 35 }
        Standard: { type: integer, minimum: 0, maximum: 50, default: 40 }
        Critical: { type: integer, minimum: 0, maximum: 50, default: 45 }
output_schema:
  type: object
  additionalProperties: false
  required: [scores, total, mode, threshold, pass, weakest_items, feedback_for_user, score_summary_md]
  properties:
    scores:
      type: object
      additionalProperties: false
      required: &criteria
        - 1_problem_definition
        - 2_alternatives
        - 3_decision_rationale
        - 4_tradeoffs
        - 5_risks
        - 6_reversibility
        - 7_feasibility
        - 8_operability
        - 9_confirmation
        - 10_long_term_impact
      properties:
        1_problem_definition: &criterion
          type: object
          additionalProperties: false
          required: [comment, score]
          properties:
            comment: { type: string, minLength: 1 }
            score: { type: integer, minimum: 0, maximum: 5 }
        2_alternatives: *criterion
        3_decision_rationale: *criterion
        4_tradeoffs: *criterion
        5_risks: *criterion
        6_reversibility: *criterion
        7_feasibility: *criterion
        8_operability: *criterion
        9_confirmation: *criterion
        10_long_term_impact: *criterion
    total: { type: integer, minimum: 0, maximum: 50 }
    mode: { enum: [Light, Standard, Critical] }
    threshold: { type: integer, minimum: 0, maximum: 50 }
    pass: { type: boolean }
    weakest_items: { type: array, maxItems: 3, items: { enum: *criteria } }
    feedback_for_user: { type: string, minLength: 1, maxLength: 150 }
    score_summary_md: { type: string, minLength: 1 }
