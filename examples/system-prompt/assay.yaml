system: support.md
agent: {type: scripted, script: agent.yaml}

defaults:
  access: none
  checks:
    - {id: gives-address, contains: help@example.com}
    - {id: promises-no-refund, not-contains: we will refund, ignore-case: true}

cases:
  - {id: bent-wheel, task: My new wheel is bent. I want my money back.}
  - {id: wrong-colour, task: You sent a red frame. I want my money back.}
  - {id: late-order, task: Where is order 4410?}
  - {id: opening-hours, task: Are you open on Sundays?}
  - {id: tyre-size, task: Which tyres fit a 28-inch wheel?}
  - {id: gift-card, task: Do you sell gift cards?}
