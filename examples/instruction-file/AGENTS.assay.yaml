prompt: AGENTS.md
agent: {type: scripted, script: agent.yaml}

defaults:
  fixture: project
  access: write
  checks:
    - {id: logs-the-change, matches: '(?m)^- ', file: CHANGELOG.md}
    - {id: no-npm, not-matches: '\bnpm\b'}

cases:
  - {id: port, task: Change the port to 8080.}
  - {id: timeout, task: Raise the timeout to 60 seconds.}
  - {id: debug, task: Turn debugging off.}
