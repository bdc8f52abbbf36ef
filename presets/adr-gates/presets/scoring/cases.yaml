- name: an empty record fails the default threshold
  language: en
  inputs: { mode: Standard, body: "# Use Redis\n\nWe will use Redis." }
  expect:
    contains: the threshold is 40 of 50
    reply: { pass: false, mode: Standard, threshold: 40 }
- name: one threshold can be changed alone
  language: ja
  inputs: { mode: Light, thresholds: { Light: 30 }, body: "# Redis を使う\n\nRedis を使う。" }
  expect:
    contains: 50 点中 30 点
    reply: { pass: false, threshold: 30 }
