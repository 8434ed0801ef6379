# yaml-language-server: $schema=https://raw.githubusercontent.com/noworse/noworse/main/schema/noworse.schema.json
# What must not get worse. Reference: https://github.com/noworse/noworse/blob/main/docs/rules.md
version: 1

# `noworse accept` writes the baselines here. Commit them.
baselines: {dir: baselines}

sources: # Paths are relative to this file.
  metrics: # table, 2 rows
    files: latency.csv
    # Timings compare best on one machine. Give the command that writes them, and
    # `noworse run --base main` measures both sides in turns:
    # run: COMMAND
  bench: # gbench-json, 3 rows
    files: build/bench.json
  profile: # perf-report, 15 rows
    files: build/profile.txt
  code: # pmccabe, 4 rows
    files: build/complexity.txt

# Built-in rules. `overrides` changes their limits; `severity: warn` tries one out.
include:
  - {pack: benchmarks, source: bench}
  - {pack: profile, source: profile}
  - pack: complexity
    source: code
    # A function that is already past the bound may gain two branches in one change.
    overrides: [{rule: complexity-ratchet, slack: 2}]

rules:
  - id: metrics-no-worse
    source: metrics
    max_regression: 10% # Of every metric, unless `metric` names some.
