name: gate

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  gate:
    name: noworse gates noworse
    runs-on: ubuntu-24.04
    # The system on which the committed sizes and instruction counts were measured.
    container: debian:12 # zizmor: ignore[unpinned-images]
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write # For the comment.
    steps:
      - name: Install what the checkout and the measurements need
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git python3 pmccabe valgrind
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: scripts/install-deps
      - name: Build and measure
        id: measure
        run: |
          cmake -S . -B build -DNOWORSE_TESTS=OFF -DCMAKE_UNITY_BUILD=ON
          testbed=$(scripts/gate-self measure)
          echo "testbed=$testbed" >> "$GITHUB_OUTPUT"
          install build/noworse /usr/local/bin
      - uses: ./
        with:
          testbed: ${{ steps.measure.outputs.testbed }}
          on-push: check
