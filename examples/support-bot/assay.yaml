# ./assay run examples/support-bot
agent:
  type: command
  command: [node, '{{suite}}/bridge.mjs']
  output: events
  inputs: [app.mjs, bridge.mjs]

system: style.md

cases:
  - id: known-order
    task: Where is order A-17?
    checks: [contains: shipped, contains: tracking page]

  - id: asks-which-order
    task: Where is my parcel?
    on-question: It is order A-17.
    checks: [contains: shipped, contains: tracking page]

  - id: unknown-order
    task: Where is order B-2?
    checks: [contains: no record]
