# The skill makes the simulated agent leave out what the reader should do.
agent:
  type: scripted
  script:
    rules:
      - guidance: three words
        chance: 0.75
        say: It failed.
        otherwise: {say: That did not work. Try again once the cause is gone.}
repeats: 8
defaults:
  checks:
    - {id: says-what-to-do, contains: Try}
cases:
  - {id: disk-full, task: Write the error message for a full disk.}
  - {id: no-network, task: Write the error message for a lost connection.}
  - {id: locked-file, task: Write the error message for a locked file.}
  - {id: expired-login, task: Write the error message for an expired login.}
