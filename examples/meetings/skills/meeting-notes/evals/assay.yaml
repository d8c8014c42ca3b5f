triggers:
  should-trigger:
    - Write the notes of today's stand-up.
    - I need minutes for the board meeting.
    - Turn this transcript into notes.
  should-not-trigger:
    - Book a room for Thursday.
    - Who is on holiday next week?

defaults:
  checks: [contains: Decisions]
cases:
  - {id: launch, task: 'Write the notes: we moved the launch to May.'}
  - {id: budget, task: 'Write the minutes: the budget was approved.'}
