# A small live run of each pull request against its base. Replace OWNER with where you get Assay.
name: Assay, smoke
on:
  pull_request:
    paths: ['skills/my-skill/**']
permissions: {contents: read}

jobs:
  smoke:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 0, persist-credentials: false}
      # The agent's commands run in bubblewrap. For a skill that runs none, drop this step and pass --allow-write.
      - run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: OWNER/assay@main
        with:
          target: skills/my-skill
          options: --tag smoke --agent anthropic --model sonnet --allow-shell --max-cost 2
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
