# Each skill that a pull request changes, against its version on the base branch. Replace OWNER with where you get Assay.
name: Assay, changed skills
on: pull_request
permissions: {contents: read}
concurrency:
  group: assay-${{ github.ref }}
  cancel-in-progress: true

jobs:
  changed:
    # A pull request from a fork gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: OWNER/assay@main
        with:
          options: --agent anthropic --model sonnet --allow-shell --max-cost 10
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
