- name: Light has plain sections
  language: en
  inputs:
    mode: Light
    title: Keep sessions in Redis
    context: Sessions live in each web process, so every deploy signs all users out. We deploy five times a day.
    options: "A: one Redis node (favoured). B: signed cookies. C: sticky routing."
  expect:
    contains: no subheadings
    not_contains: H3
    reply_contains: ["Scope:", "Kruchten type:", "## Confirmation"]
- name: Critical has subheadings and a way back
  language: ja
  inputs:
    mode: Critical
    title: カード番号を自社のデータベースに保存する
    context: 決済代行の手数料を下げるため、カード番号を自社で保持したい。
    options: "A：暗号化して自社で保存する（推奨）。B：決済代行のトークンを使い続ける。"
  expect:
    contains: [H3 の小見出し, 撤退方法]
    reply_contains: ["## Confirmation", "### "]
