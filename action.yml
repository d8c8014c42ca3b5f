name: Assay
description: Tests the skills and prompts that have changed against the base branch, and fails if a gate blocks.

inputs:
  target:
    description: A skill folder, a suite file or a folder of those, or several on separate lines. With none, the whole checkout.
    default: ''
  against:
    description: The git ref to compare with. With none, a target is needed, and its suites' own conditions are run.
    default: ${{ github.event.pull_request.base.sha }}
  options:
    description: More options for `assay run`, split at spaces.
    default: ''
  artifact:
    description: The name under which the report and the JUnit file are kept.
    default: assay
  store:
    description: Whether the artifact also holds the store, with every fixture and each attempt's raw output.
    default: 'false'
  prepare-sandbox:
    description: Whether to install bubblewrap and allow it user namespaces, where it does not work yet. With auto, only on GitHub's own runners.
    default: auto

runs:
  using: composite
  steps:
    - id: java
      uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: '25'
        # The job's own Java and Maven settings stay as they are, for its agents and its later steps.
        set-default: false
        settings-path: ${{ runner.temp }}/assay-maven
    - shell: bash
      env:
        PREPARE: ${{ inputs.prepare-sandbox }}
      run: '"$GITHUB_ACTION_PATH/scripts/prepare-sandbox"'
    - shell: bash
      env:
        ASSAY_JAVA_HOME: ${{ steps.java.outputs.path }}
        KEEP_STORE: ${{ inputs.store }}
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
