# Costs nothing, so it runs on every push. Replace OWNER with where you get Assay.
name: Assay, offline
on: push
permissions: {contents: read}

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {path: project}
      - uses: actions/checkout@v5
        with: {repository: OWNER/assay, path: assay}
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: '25'}
      - run: ../assay/assay lint skills/my-skill && ../assay/assay calibrate skills/my-skill
        working-directory: project
      # Applies today's checks to a store that you have committed.
      - run: ../assay/assay replay last --store saved-runs
        working-directory: project
        if: hashFiles('project/saved-runs/runs/*/plan.json') != ''
