- name: Light mode asks for five, and one cause is merged
  language: en
  inputs: &critics
    mode: Light
    devil_advocate_findings:
      - {
          title: One Redis node is a single point of failure,
          severity: high,
          evidence: The draft names one node and no replica.,
        }
    premortem_findings:
      - { title: The Redis node died and no one could sign in, severity: high, evidence: The draft has no failover. }
  expect:
    contains: [at most 5, critical or high]
    reply: { findings: [{ source: both }] }
- name: the other modes ask for ten
  language: ja
  inputs: { <<: *critics, mode: Critical }
  expect:
    contains: 10 件まで
    not_contains: 5 件まで
