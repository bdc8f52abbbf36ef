prompt:
  plugins: [./prompts]
  store: { url: "file:store" }
