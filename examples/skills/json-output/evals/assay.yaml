# The simulated agent does this well, with the skill or without it.
agent:
  type: scripted
  script:
    rules:
      - say: '{"items": []}'
repeats: 16
defaults:
  checks:
    - {id: is-an-object, matches: '^\{.*\}$'}
cases:
  - {id: orders, task: Give an empty list of orders as JSON.}
  - {id: users, task: Give an empty list of users as JSON.}
  - {id: files, task: Give an empty list of files as JSON.}
  - {id: tags, task: Give an empty list of tags as JSON.}
