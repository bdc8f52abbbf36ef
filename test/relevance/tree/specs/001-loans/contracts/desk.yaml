openapi: 3.1.0
paths:
  /loans:
    post:
      summary: Start a loan
      responses:
        "201": { description: The loan }
        "422": { description: "too_many_loans, needs_safety_talk or owes_too_much" }
  /loans/{id}/renewals:
    post:
      summary: Renew a loan
      responses:
        "200": { description: The new due date }
        "409": { description: "held_by_another or renewals_used_up" }
