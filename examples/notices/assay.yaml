# ./assay run examples/notices
# A judge grades a prompt by a rubric. Both the agent and the judge are simulated.
# To try real ones, add: --agent claude --judge claude
prompt: prompt.md
agent: {type: scripted, script: agent.yaml}
judge: {agent: {type: scripted, script: judge.yaml}}

defaults:
  access: none
  task: 'Write a notice for our customers: {{fault}}'
  rubric:
    - {id: next-step, text: Tells customers what they can do now.}

cases:
  - {id: checkout, vars: {fault: the checkout times out.}}
  - {id: login, vars: {fault: logins fail in the app.}}
  - {id: search, vars: {fault: the search finds nothing.}}
  - {id: invoices, vars: {fault: invoices cannot be downloaded.}}
  - {id: tracking, vars: {fault: parcel tracking is a day behind.}}
  - {id: returns, vars: {fault: return labels do not print.}}
