# The simulated agent usually follows the skill, and seldom does as well without it.
agent:
  type: scripted
  script:
    finds-skill: {chance: 0.9}
    rules:
      - guidance: Added, Changed or Fixed
        chance: 0.9
        say: 'Changed: the export command.'
        otherwise: {say: We did some work on the export command.}
repeats: 8
defaults:
  checks:
    - {id: starts-with-kind, matches: '^(Added|Changed|Fixed)'}
cases:
  - {id: new-flag, task: Note in the changelog that export has a new flag.}
  - {id: crash, task: Note in the changelog that export no longer crashes.}
  - {id: faster, task: Note in the changelog that export is faster.}
  - {id: new-default, task: Note in the changelog that export now writes CSV.}
