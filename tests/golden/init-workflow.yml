name: noworse

on:
  pull_request:
  merge_group:

permissions: {}

jobs:
  noworse:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: read
      pull-requests: write # For the comment only; the verdict needs no token.
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Unless they are committed, add steps here that write these files:
      #   build/complexity.txt
      - uses: noworse/noworse@main
        with:
          config: ci/gate.yaml
