# A simulated judge, which only looks for the words "help desk". Its task is Assay's request, and
# that asks for a winner if two attempts are to be compared.
rules:
  - task: '(?s)\A(?!.*winner).*help desk'
    say: '{"items": [{"id": "next-step", "met": true, "quote": "call our help desk", "reason": "It says whom to call."}]}'

  - task: '(?s)\A(?!.*(winner|help desk))'
    say: '{"items": [{"id": "next-step", "met": false, "reason": "It only says that there is a fault."}]}'

  # Two attempts that are alike tie with no call, so just one of these has the words.
  - task: '(?s)help desk.*attempt B,'
    say: '{"reason": "Only A says whom to call.", "winner": "A"}'

  - task: '(?s)attempt B,.*help desk'
    say: '{"reason": "Only B says whom to call.", "winner": "B"}'
