- name: plain
  seeds: [quay]
  expect: { golden: plain.md }
