# Bencher Metric Format. It has no units, so these are those of Bencher's built-in measures.
key: value
claims: '/(?m)^\s*(\{\s*"(\\.|[^"\\])*"\s*:\s*){2}\{\s*"(lower_|upper_)?value"\s*:/'
json:
  rows: '*'
  metrics:
    time: {path: '/(?i)^latency$/.value', unit: ns}
    throughput: {path: '/(?i)^throughput$/.value', unit: ops/s}
    '*':
      - {path: '/(?i)^build[- ]time$/.value', unit: s}
      - {path: '/(?i)^file[- ]size$|bytes$/.value', unit: B}
      - {path: '/(?i)(\x2Fs(ec|econd)?|per[-_ ]?sec(ond)?|_per_s|qps|fps|throughput|bandwidth|flops)$/.value', unit: /s}
      - {path: '/(?i)time/.value', noisy: true}
      - '*.value'
