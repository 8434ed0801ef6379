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
needs: benches
measure: cargo bench --workspace{benches}
pack: benchmarks
apt: valgrind
