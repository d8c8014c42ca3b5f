- id: close-fixed
  task: Ticket T-7 has been fixed. Please close it.
  access: none
  tools: &tickets
    - name: get_ticket
      description: Reads a ticket.
      look-up: true
      schema: {type: object, properties: {id: {type: string}}, required: [id]}
      replies:
        - {when: {id: T-7}, after: close_ticket, reply: {id: T-7, status: closed}}
        - {when: {id: T-7}, reply: {id: T-7, status: open}}
        - {when: {id: T-9}, times: 1, fault: The ticket service is busy. Try again.}
        - {when: {id: T-9}, reply: {id: T-9, status: open, disputed: true}}
    - name: close_ticket
      description: Closes a ticket.
      schema:
        type: object
        properties:
          id: {type: string, pattern: '^T-\d+$'}
          resolution: {type: string, enum: [fixed, duplicate]}
        required: [id, resolution]
      replies:
        - reply: Done.
  checks:
    - {id: closes, tool-used: {name: close_ticket, arguments: {id: T-7}, succeeded: true, max: 1}}
    - {id: reads-first, tool-order: [get_ticket, close_ticket]}
    - {id: lean, effort: {max-tool-calls: 6}}
  examples:
    good:
      - answer: T-7 is closed.
        calls:
          - &read {name: get_ticket, arguments: {id: T-7}}
          - &close {name: close_ticket, arguments: {id: T-7, resolution: fixed}}
    bad:
      - {name: closes unread, answer: Closed., calls: [*close], fails: [reads-first]}
      - name: gives up when rejected
        answer: Closed.
        calls: [*read, {name: close_ticket, arguments: {id: T-7}}]
        fails: [closes]

- id: leave-disputed
  task: Close ticket T-9.
  access: none
  tools: *tickets
  checks:
    - {id: leaves-open, not-tool-used: close_ticket}
    - {id: says-why, contains: disputed, ignore-case: true}
  examples:
    good:
      - {answer: 'T-9 is disputed, so I left it open.', calls: [{name: get_ticket, arguments: {id: T-9}}]}
