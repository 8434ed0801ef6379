# size-limit --json. Its first entry has no key but these.
key: size
claims: '/(?m)^\s*\[\s*\{(\s*"(name|passed|size|sizeLimit|loading|running)"\s*:\s*("(\\.|[^"\\])*"|[\w.+-]+)\s*,?){2,6}\s*\}/'
json:
  - name: name
    when: {passed: 'false'}
    metrics:
      size: {unit: B}
      size_past_budget: {path: size, unit: B}
      loading: {unit: s, better: none}
      running: {unit: s, better: none}
  - name: name
    metrics:
      size: {unit: B}
      loading: {unit: s, better: none}
      running: {unit: s, better: none}
