- name: a second database conflicts with the first record
  language: en
  root: existing
  seeds: .
  inputs: { draft: "# Keep orders in MongoDB\n\nThe order service will store its orders in MongoDB." }
  expect:
    contains: [Every service keeps its lasting data in PostgreSQL, store its orders in MongoDB]
    reply: { verdict: CONFLICT, conflicts: [{ adr_number: "0001" }] }
- name: saying so makes it a replacement
  language: ja
  root: existing
  seeds: .
  inputs:
    { draft: "# 永続データを MongoDB に移す\n\nADR 0001 を置き換え、全サービスの永続データを MongoDB に保存する。" }
  expect:
    contains: "Status: Accepted"
    reply: { verdict: SUPERSEDE, rejection_hint: null }
