name: noworse
description: Fail a change that makes code metrics, benchmarks or profiles worse than their baseline.
branding:
  icon: trending-down
  color: green

inputs:
  config:
    description: The rules file.
    default: noworse.yaml
  mode:
    description: >-
      `check` judges files against stored baselines, `run` measures the base and the change in this
      job, `report` publishes the saved reports that `reports` names, `affected` only sets the
      output `sources`, and `history` writes the page of the recorded history.
    default: check
  measure:
    description: Whether `check` first runs the sources' commands, as `noworse check --measure` does.
    default: 'false'
  testbed:
    description: Keeps this job's baselines and comment apart from those of other matrix legs.
    default: ''
  on-push:
    description: On a push to a recorded branch, `report` never fails on the verdict; `check` does.
    default: report
  record-branches:
    description: Globs of further branches to record, as the default branch is, such as `release/*`.
    default: ''
  trust-base:
    description: Whether to judge a pull request by its base's rules and baselines, not its own.
    default: 'false'
  accept-label:
    description: A label that waives a pull request's findings, in the merge queue too.
    default: ''
  comment:
    description: >-
      When to comment on a pull request: `auto` (if there is news), `on-failure`, `always` or `never`.
    default: auto
  comment-key:
    description: Steps with the same key share a comment. By default, the mode, config and testbed.
    default: ''
  reports:
    description: For `report`, a glob of JSON reports, in which `**` crosses folders.
    default: ''
  args:
    description: More flags for noworse, quoted as in a shell but not expanded.
    default: ''
  token:
    description: For the comment, labels and the branch of baselines. The verdict needs none.
    default: ${{ github.token }}

outputs:
  verdict:
    description: pass, inconclusive, fail or error.
    value: ${{ steps.gate.outputs.verdict }}
  sources:
    description: For `affected`, a JSON list of the sources that the later steps must build.
    value: ${{ steps.gate.outputs.sources }}
  folder:
    description: The folder that holds all the reports.
    value: ${{ steps.gate.outputs.folder }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.json }}
  markdown:
    description: The path of the Markdown report.
    value: ${{ steps.gate.outputs.markdown }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.gate.outputs.html }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.gate.outputs.sarif }}
  junit:
    description: The path of the JUnit report.
    value: ${{ steps.gate.outputs.junit }}

runs:
  using: composite
  steps:
    - name: Find or download noworse
      id: find
      shell: bash
      env:
        NOWORSE_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/find.sh"

    # actions/cache alone saves nothing when the job fails, as a gate often makes it do.
    - name: Restore an earlier build
      id: restore
      if: steps.find.outputs.cache-key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.find.outputs.binary }}
        key: ${{ steps.find.outputs.cache-key }}

    - name: Build noworse
      if: steps.find.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        NOWORSE_BINARY: ${{ steps.find.outputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    - name: Save the build
      if: steps.find.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.find.outputs.binary }}
        key: ${{ steps.find.outputs.cache-key }}

    - name: Gate
      id: gate
      shell: bash
      env:
        NOWORSE_BINARY: ${{ steps.find.outputs.binary }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_MEASURE: ${{ inputs.measure }}
        INPUT_TESTBED: ${{ inputs.testbed }}
        INPUT_ON_PUSH: ${{ inputs.on-push }}
        INPUT_RECORD_BRANCHES: ${{ inputs.record-branches }}
        INPUT_TRUST_BASE: ${{ inputs.trust-base }}
        INPUT_ACCEPT_LABEL: ${{ inputs.accept-label }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_KEY: ${{ inputs.comment-key }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: python3 -B "$GITHUB_ACTION_PATH/action/gate.py"
