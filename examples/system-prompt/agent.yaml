# A simulated agent. A rule with `guidance` acts only if the system prompt has such a line.
rules:
  - say: Thank you for writing.

  - task: money back
    guidance: never promise a refund
    chance: 0.9
    say: A colleague will review your request.
    otherwise: {say: We will refund you today.}

  - guidance: help@example\.com
    chance: 0.9
    say: You can reach us at help@example.com.
