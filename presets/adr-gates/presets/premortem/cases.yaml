- name: a single node fails technically
  language: en
  inputs:
    title: Keep sessions in Redis
    context: Sessions live in each web process, so every deploy signs all users out. We deploy five times a day.
    options: "A: one Redis node (favoured). B: signed cookies. C: sticky routing."
  expect:
    contains: Six months on
    reply: { findings: [{ category: technical }] }
- name: card data fails on regulation
  language: ja
  inputs:
    title: カード番号を自社のデータベースに保存する
    context: 決済代行の手数料を下げるため、カード番号を自社で保持したい。
    options: "A：暗号化して自社で保存する（推奨）。B：決済代行のトークンを使い続ける。"
  expect:
    contains: 半年後
    reply: { findings: [{ category: business_regulatory }] }
