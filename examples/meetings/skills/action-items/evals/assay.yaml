defaults:
  checks: [contains: Owner]
cases:
  - {id: launch, task: 'List the action items: the chair tells sales about the launch.'}
  - {id: budget, task: 'List the to-dos: the chair sends the budget to finance.'}
