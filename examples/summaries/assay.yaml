# ./assay run examples/summaries
# A Python script grades a prompt, with no judge. Pass --agent to try a real model.
prompt: prompt.md
agent: {type: scripted, script: agent.yaml}

defaults:
  access: none
  vars: {limit: 15}
  task: 'Summarise this ticket in at most {{limit}} words: {{ticket}}'
  probes:
    # -I keeps Python from importing a file that the agent left in the workspace.
    - {id: facts, run: [python3, -I, grade.py], files: grader, scored: true, threshold: 0.8}

cases:
  - id: refund
    vars:
      ticket: Hello, I ordered a kettle on 3 May, order A-17, and it leaks from the lid. I would like a refund, please.
    reference: kettle; 3 May; A-17; leaks; refund
    examples:
      good: ['The kettle from order A-17 of 3 May leaks; wants a refund.']
      bad:
        - {name: too short, answer: 'The kettle leaks; wants a refund.', fails: [facts]}
        - {name: a copy, answer: 'Hello, I ordered a kettle on 3 May, order A-17, and it leaks from the lid. I would like a refund, please.', fails: [facts]}

  - id: double-charge
    vars:
      ticket: You charged my Visa twice on 9 June for invoice 4410, 35 euros each time. Could someone look into it soon?
    reference: Visa; twice; 9 June; 4410; 35 euros

  - id: late-parcel
    vars:
      ticket: My parcel P-882 with a desk lamp was due on 2 March, and the tracking page has said Leeds ever since then.
    reference: P-882; lamp; 2 March; Leeds

  - id: login
    vars:
      ticket: Since I updated to version 5.2 on Android, every login ends with error 403. It was all fine before the update.
    reference: 5.2; Android; login; 403

  - id: cancel
    vars:
      ticket: We are moving offices, so please cancel our Team plan with its 12 seats from 31 July. Thanks for everything.
    reference: cancel; Team; 12 seats; 31 July

  - id: wrong-size
    vars:
      ticket: The boots in order B-40 came in size 41, but I asked for size 43. Can I exchange them for the right ones?
    reference: boots; B-40; 41; 43; exchange
