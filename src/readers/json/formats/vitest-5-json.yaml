# vitest bench --reporter=json, from version 5 on
key: testResults
claims: ['/"numTotalTestSuites"\s*:/', '/"tasks"\s*:\s*\[/']
json:
  rows: testResults.*.assertionResults.*.benchmarks.*.tasks.*
  name: name
  group: ^.name
  metrics:
    time: {path: latency.p50 or latency.mean, unit: ms}
