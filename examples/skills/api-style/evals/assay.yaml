# The description does not say what the skill is for, so the simulated agent never loads it.
agent:
  type: scripted
  script:
    finds-skill: {description: endpoint}
    rules:
      - {guidance: version first, say: GET /v1/orders, otherwise: {say: GET /orders}}
repeats: 8
defaults:
  checks:
    - {id: versioned, contains: /v1/}
cases:
  - {id: list, task: Name the endpoint that lists orders.}
  - {id: search, task: Name the endpoint that searches orders.}
  - {id: recent, task: Name the endpoint that gives today's orders.}
  - {id: unpaid, task: Name the endpoint that gives unpaid orders.}
