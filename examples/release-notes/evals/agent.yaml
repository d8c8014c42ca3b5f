# A simulated agent. A rule with `guidance` acts only if the skill that was loaded has such a line,
# so deleting a line from SKILL.md, or blunting its description, changes the result.
finds-skill: {description: release notes|changelog, chance: 0.9}

rules:
  - guidance: no marketing
    chance: 0.95
    say: '# Release notes'
    otherwise: {say: '# We are thrilled to announce a new release!'}

  - task: for 2\.0\.0
    guidance: breaking changes first
    chance: 0.9
    say: |-
      ## BREAKING
      - `--output` is gone. Use `--out-dir` instead.
      ## New
      - Settings are read from tidy.toml.
    otherwise:
      say: |-
        - Settings are read from tidy.toml.
        - `--out-dir` replaces `--output`.

  - task: for 1\.4\.2
    guidance: advisory
    chance: 0.9
    say: '- Security: archives can no longer write outside the target folder (SEC-2026-04).'
    otherwise: {say: '- Archive handling is more robust.'}

  - task: for 1\.6\.0
    guidance: will be removed
    chance: 0.8
    say: '- `--quiet` is deprecated and will be removed in 2.0. Use `--log-level`.'
    otherwise: {say: '- Prefer `--log-level` to `--quiet`.'}

  - task: for 1\.4\.1
    chance: 0.9
    say: |-
      - File modes are kept when copying.
      - An empty folder no longer causes a crash.
    otherwise: {say: '- Various bug fixes.'}

  - task: for 1\.5\.0
    guidance: leave out refactoring
    chance: 0.8
    say: '- `--dry-run` shows what would be done.'
    otherwise:
      say: |-
        - `--dry-run` shows what would be done.
        - The walker module was split.

  - task: for 1\.4\.3
    guidance: invent nothing
    chance: 0.7
    say: Nothing has changed for users.
    otherwise: {say: '- Performance and stability improvements.'}
