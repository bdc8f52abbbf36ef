- name: plain
  seeds: ["tasks#T001"]
  expect: { golden: plain.md }
