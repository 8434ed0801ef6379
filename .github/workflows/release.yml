name: release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

permissions: {}

concurrency:
  group: release-${{ github.ref }}

jobs:
  build:
    name: build (${{ matrix.runner }})
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(cat VERSION)"
      - run: scripts/install-deps
      - run: scripts/package dist
        env:
          NOWORSE_IS_RELEASE: 1
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

  publish:
    name: publish
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write # To create the release, and to move the major tag.
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Publish the files with their checksums
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum noworse* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes noworse* SHA256SUMS
      # Only now, since the Action at that tag downloads the files above.
      - name: Move the tag that workflows use
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh auth setup-git && scripts/move-major-tag "$GITHUB_REF_NAME"
