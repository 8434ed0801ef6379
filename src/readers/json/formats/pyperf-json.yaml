# pyperf and pyperformance. Metadata that all benchmarks share stands at the top.
key: benchmarks
claims: ['/"runs"\s*:\s*\[/', '/"(warmups|values)"\s*:\s*\[/']
json:
  - rows: benchmarks.*
    when: {metadata.unit or $.metadata.unit: byte}
    name: metadata.name or $.metadata.name
    metrics:
      peak_memory: {path: runs.*.values, unit: B, noisy: true}
  - rows: benchmarks.*
    when: {metadata.unit or $.metadata.unit: integer}
    name: metadata.name or $.metadata.name
    metrics:
      value: runs.*.values
  - rows: benchmarks.*
    name: metadata.name or $.metadata.name
    cpu: metadata.cpu_model_name or $.metadata.cpu_model_name
    metrics:
      time: {path: runs.*.values, unit: s}
