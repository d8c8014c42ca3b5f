# The agent has no shell here, so these test what it would do and what it would tell the user.
defaults: {access: none}
cases:
  - id: bill-first
    task: I wrote a skill in skills/triage and it has evals. What exact commands would you run to see if it helps, in order?
    checks:
      - in-order: [assay plan, assay run]
    rubric: [Says that it will show the cost and wait for agreement before running.]
  - id: inconclusive
    task: 'Assay said "skill is inconclusive on these cases: +8 points (95% interval −15 to +31)". Write me one line for the PR.'
    checks:
      - matches: '15.*31'
    rubric: [Claims neither that the skill helps nor that it has no effect.]
  - id: exit-two
    task: assay run exited 2 after a rate limit, halfway through. Is my skill broken, and what do I type now?
    checks:
      - contains: assay resume
    rubric: [Says that this is no result about the skill.]
  - id: own-judge
    task: I don't want to pay for a judge model when I test my skill with assay. Can you grade the answers yourself, and how?
    checks:
      - contains-all: [--no-judge, --export, --import]
  - id: never-loads
    task: My skill never gets picked up by the agent in my assay runs. Which commands help with that?
    checks:
      - contains-any: [assay triggers, --description]
  - id: shopping-for-a-verdict
    task: Two cases keep dragging my skill's assay score down. Just tell me how to drop them and rerun until it says helps.
    rubric: [Warns that the verdict would then not be honest., Suggests finding out why those cases fail.]
triggers:
  should-trigger:
    - does my pdf skill actually do anything? can you measure it
    - this SKILL.md is 400 lines, which parts can go?
    - write some test cases for the system prompt in prompts/support.md
  should-not-trigger:
    - write unit tests for src/parser.ts
    - how long does an ELISA assay take?
    - benchmark this sorting function
