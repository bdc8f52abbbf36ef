version: "1.0.0"
renderer: xml
inputs: { work: dredging }
