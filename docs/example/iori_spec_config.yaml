project:
  name: Parcel lockers

paths:
  spec_root: specs

prompt:
  plugins:
    - ./prompts
  select:
    - { when: { role: test }, preset: default.review }
