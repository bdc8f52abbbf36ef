version: "1.0.0"
renderer: compact
