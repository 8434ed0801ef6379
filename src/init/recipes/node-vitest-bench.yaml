title: Vitest's benchmarks
name: bench
takes: vitest in package.json, and a file such as a.bench.ts
let:
  vitest: {files: package.json, up: true, has: '"vitest"\s*:\s*"\D*([4-9]|catalog)'}
  benchmarks: {files: '**/*.bench.* **/*.benchmark.*', has: 'from .vitest.'}
needs: [vitest, benchmarks]
setup: '{install}'
measure: '{exec} vitest bench'
pack: benchmarks
