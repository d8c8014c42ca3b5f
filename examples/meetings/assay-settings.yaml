# A simulated agent. It picks a skill by words in the request, and follows it nine times in ten.
agent:
  type: scripted
  script:
    finds-skill: {task: notes|minutes|action items|to-dos}
    rules:
      - {task: notes|minutes, guidance: decisions first, chance: 0.9, say: '## Decisions'}
      - {task: action items|to-dos, guidance: an owner, chance: 0.9, say: 'Owner: the chair'}
      - say: The launch moves to May.
