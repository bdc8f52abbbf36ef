- name: data that leaves the country goes against the first priority
  language: ja
  inputs:
    policy: "優先順位：1. 顧客データの保護、2. 開発速度。制約：顧客データは国内リージョンに置く。"
    draft: 開発を速めるため、顧客データを海外リージョンの分析サービスに複製する。
  expect:
    contains: [国内リージョン, 海外リージョン]
    reply: { priority_alignment: [{ priority: 1, aligned: false }] }
