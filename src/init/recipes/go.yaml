title: Go
manifests: go.mod
needs: go
takes: go on the PATH
let:
  go: {program: go}
  package_name: {files: go.mod, has: '^module\s+(\S+)'}
step: |
  - uses: actions/setup-go@v6
    with:
      go-version: stable
