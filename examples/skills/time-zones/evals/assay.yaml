# The simulated agent loads the skill, and still never gives the time in UTC.
agent:
  type: scripted
  script:
    rules:
      - say: It is in the afternoon there.
repeats: 16
defaults:
  checks:
    - {id: gives-utc, contains: UTC}
cases:
  - {id: tokyo, task: 'A meeting is at 9:00 in Lisbon. When is that in Tokyo?'}
  - {id: delhi, task: 'A meeting is at 10:00 in Oslo. When is that in Delhi?'}
  - {id: berlin, task: 'A meeting is at 8:00 in Lima. When is that in Berlin?'}
  - {id: cairo, task: 'A meeting is at 7:00 in Boston. When is that in Cairo?'}
