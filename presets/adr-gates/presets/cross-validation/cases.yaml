- name: a replica that only the body promises rescues nothing
  language: en
  inputs:
    title: Keep sessions in Redis
    context: Sessions live in each web process, so every deploy signs all users out. We deploy five times a day.
    options: "A: one Redis node (favoured). B: signed cookies. C: sticky routing."
    matrix: [{ axis: Availability, score: 5 }]
    findings:
      - { title: One node is a single point of failure, severity: high, evidence: The draft names one node. }
    body: "# Keep sessions in Redis\n\nA replica in a second zone takes over within seconds."
  expect:
    contains: ['"axis": "Availability"', A replica in a second zone]
    reply: { verdicts: [{ must_axis: Availability, undermines: true, body_only_mitigation: true }] }
