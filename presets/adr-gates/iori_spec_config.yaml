# Not published. It lets `iori-prompt check` and `iori-prompt test` find the presets here.
prompt:
  plugins: [./]
