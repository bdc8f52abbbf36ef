- name: guessing codes is a threat
  seeds: IF-200
  inputs: { attacker: a neighbour }
  expect:
    contains: [How could a neighbour, Five wrong codes]
    reply: { threats: [{ spec: IF-200 }] }
