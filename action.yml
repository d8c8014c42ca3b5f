name: Assay
description: Tests a skill or prompt against the base branch, and fails if its gate blocks.

inputs:
  target:
    description: A skill folder or a suite file.
    required: true
  against:
    description: The git ref to compare with. With none, the suite's own conditions are run.
    default: ${{ github.event.pull_request.base.sha }}
  options:
    description: More options for `assay run`, split at spaces.
    default: ''
  artifact:
    description: The name under which the report, the JUnit file and the store are kept.
    default: assay

runs:
  using: composite
  steps:
    - id: java
      uses: actions/setup-java@v5
      with: {distribution: temurin, java-version: '25'}
    - shell: bash
      env:
        TARGET: ${{ inputs.target }}
        AGAINST: ${{ inputs.against }}
        OPTIONS: ${{ inputs.options }}
        RESULTS: ${{ runner.temp }}/assay-${{ inputs.artifact }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/assay-${{ inputs.artifact }}
        include-hidden-files: true
