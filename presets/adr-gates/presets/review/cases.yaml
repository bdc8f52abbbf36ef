- name: an operator is concerned by a single node
  language: en
  inputs:
    role: site reliability engineer
    focus: failure and recovery
    body: "# Keep sessions in Redis\n\nAll sessions move to one Redis node, with no persistence."
  expect:
    contains: ["Your role: site reliability engineer", "#overall"]
    reply: { annotations: [{ type: concern }] }
