version: 1
sources:
  code:
    files: build/complexity.txt
    run: make complexity
  bench:
    setup: make build/words_benchmark
    measure: build/words_benchmark
  cpu:
    files: build/profile.txt
    setup: make build/words
    run: make profile
include:
  - {pack: complexity, source: code}
  - {pack: benchmarks, source: bench}
  - {pack: profile, source: cpu}
