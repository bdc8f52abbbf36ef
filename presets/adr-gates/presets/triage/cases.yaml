- name: card data is critical
  language: ja
  inputs:
    title: カード番号を自社のデータベースに保存する
    context: 決済代行の手数料を下げるため、カード番号を自社で保持したい。
    options: "A：暗号化して自社で保存する（推奨）。B：決済代行のトークンを使い続ける。"
  expect:
    contains: [カード番号を自社で保持したい, 80 文字以内]
    reply: { is_adr_worthy: true, mode: Critical }
- name: a typo needs no ADR
  language: en
  inputs: { title: Fix a typo, context: The sign-in page says "pasword"., options: Correct it. }
  expect:
    golden: golden/typo.en.md
    reply: { is_adr_worthy: false, mode: null }
- name: a session store is standard, though a model may fairly say light
  blocking: false
  language: en
  inputs:
    title: Keep sessions in Redis
    context: Sessions live in each web process, so every deploy signs all users out. We deploy five times a day.
    options: "A: one Redis node (favoured). B: signed cookies. C: sticky routing."
  expect:
    contains: signs all users out
    reply: { mode: Standard }
