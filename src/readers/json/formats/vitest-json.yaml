# vitest bench --outputJson
key: benchmarks
claims: ['/"filepath"\s*:/', '/"groups"\s*:\s*\[/']
json:
  rows: files.*.groups.*.benchmarks.*
  name: name
  group: ^.fullName
  metrics:
    time: {path: median or mean, unit: ms}
