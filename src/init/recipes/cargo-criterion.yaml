title: Criterion
name: bench
takes: a benchmark that uses it
let:
  benches:
    files: '**/benches/*.rs **/benches/*/main.rs'
    has: 'criterion_main!'
    path: 'benches/([^/.]+)'
    value: ' --bench \1'
    join: ''
  # The glob takes a new program too. It would also take those of other harnesses, if there were any.
  targets:
    - {files: '**/benches/*.rs **/benches/*/main.rs', has: '#\[bench\]|\b(divan|iai|gungraun|bencher)', value: '{benches}'}
    - {value: " --bench '*'"}
needs: benches
measure: cargo bench --workspace{targets}
pack: benchmarks
apt: valgrind
