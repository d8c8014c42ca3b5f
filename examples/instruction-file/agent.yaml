# A simulated agent. A rule with `guidance` acts only if AGENTS.md has such a line.
rules:
  - task: port
    write: {settings.json: '{"port": 8080, "timeout": 30, "debug": true}'}

  - task: timeout
    write: {settings.json: '{"port": 3000, "timeout": 60, "debug": true}'}

  - task: debugging
    write: {settings.json: '{"port": 3000, "timeout": 30, "debug": false}'}

  - guidance: CHANGELOG
    chance: 0.9
    write: {CHANGELOG.md: "# Changelog\n\n- Change a setting.\n"}

  - guidance: pnpm
    chance: 0.9
    say: Done. Restart with `pnpm start`.
    otherwise: {say: Done. Restart with `npm start`.}
