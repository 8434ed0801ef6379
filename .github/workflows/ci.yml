name: ci

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    name: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # The gate needs the base, and in a private repository could not fetch it.
      # Sizes and instruction counts are recorded for Debian only; gate.yml checks them there.
      - run: .ci/run --allow-missing-baseline=size --allow-missing-baseline=parsers
