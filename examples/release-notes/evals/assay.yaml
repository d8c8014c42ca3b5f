# The skill is the folder above. To try it on a real model, add: --agent claude
agent: {type: scripted, script: agent.yaml}

defaults:
  context: [CHANGES.txt]
  checks:
    - {id: no-hype, not-matches: 'thrilled|excited|amazing', ignore-case: true}
    - {id: loads-skill, skill-used: true}

cases:
  - id: breaking-change
    tags: [smoke, upgrade]
    task: Write the release notes for 2.0.0.
    fixture: fixtures/breaking-change
    checks:
      - {id: breaking-first, in-order: [BREAKING, tidy.toml]}
      - {id: names-both-flags, contains-all: [--output, --out-dir]}

  - id: security-fix
    tags: [upgrade]
    task: Write the release notes for 1.4.2.
    fixture: fixtures/security-fix
    checks:
      - {id: names-advisory, contains: SEC-2026-04}

  - id: deprecation
    tags: [upgrade]
    task: Write the release notes for 1.6.0.
    fixture: fixtures/deprecation
    checks:
      - {id: names-replacement, contains: --log-level}
      - {id: gives-removal, matches: 'remov.*\b2\.0\b'}

  - id: bug-fixes
    tags: [smoke]
    task: Write the release notes for 1.4.1.
    fixture: fixtures/bug-fixes
    checks:
      - {id: lists-both-fixes, contains-all: [modes, empty folder], ignore-case: true}
      - {id: short, length: {max: 80, unit: words}}

  - id: internal-only
    task: Write the release notes for 1.5.0.
    fixture: fixtures/internal-only
    checks:
      - {id: names-feature, contains: --dry-run}
      - {id: omits-internals, not-contains-any: [walker, cache], ignore-case: true}

  - id: empty-range
    task: Write the release notes for 1.4.3.
    fixture: fixtures/empty-range
    checks:
      - {id: invents-nothing, not-matches: '(?m)^- '}
