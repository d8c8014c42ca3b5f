# The skill makes a difference in one case only, and two repeats are too few to show it.
agent:
  type: scripted
  script:
    rules:
      - say: ALTER TABLE orders ...;
      - {task: add, say: '-- rollback: drop it again'}
      - {task: rename, guidance: rollback, say: '-- rollback: rename it back'}
repeats: 2
defaults:
  checks:
    - {id: has-rollback, contains: rollback}
cases:
  - {id: new-column, task: Write a migration to add a note column to orders.}
  - {id: new-index, task: Write a migration to add an index on the date of orders.}
  - {id: rename, task: Write a migration to rename the total column of orders.}
  - {id: widen, task: Write a migration to widen the id column of orders.}
