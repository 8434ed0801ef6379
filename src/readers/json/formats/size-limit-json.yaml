# size-limit --json. Its first entry has no key but these.
key: size
claims: '/(?m)^\s*\[\s*\{(\s*"(name|passed|size|sizeLimit|loading|running)"\s*:\s*("(\\.|[^"\\])*"|[\w.+-]+)\s*,?){2,6}\s*\}/'
json:
  name: name
  metrics:
    size: {unit: B}
    loading: {unit: s, better: none}
    running: {unit: s, better: none}
