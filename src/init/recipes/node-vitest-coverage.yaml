title: Vitest's coverage
name: coverage
takes: vitest and @vitest/coverage-v8 in package.json
let:
  provider: {files: package.json, up: true, has: '"@vitest/coverage-(v8|istanbul)"\s*:', otherwise: v8}
  vitest: {files: package.json, has: '"vitest"\s*:\s*"|"[\w:]+"\s*:\s*"[^"]*\bvitest\b'}
  # Otherwise the report has only the files that a test loads.
  include:
    - {files: 'vite*.config.*', has: 'coverage\s*:\s*\{[^}]*include', value: ''}
    - {if: code, value: " --coverage.include='{code}/**/*.{js,jsx,mjs,ts,tsx,mts}'"}
  shipped: {if: include, value: '{code}/*'}
needs: [provider, vitest]
setup: '{install}'
run: >-
  {exec} vitest run --coverage.enabled --coverage.provider={provider} --coverage.reporter=lcovonly
  --coverage.reportsDirectory=.noworse/coverage{include}
files: .noworse/coverage/lcov.info
pack: coverage
match: '{shipped}'
