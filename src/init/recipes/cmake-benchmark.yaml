title: Google Benchmark
name: bench
takes: a target that links it
let:
  each:
    files: '**/CMakeLists.txt'
    has: '(?i:target_link_libraries)\s*\(\s*([\w.-]+)(?:\s[^)]*)?[\s:]benchmark(?:_main)?[\s)]'
    otherwise: TARGET
needs: each
setup: >-
  cmake -B .noworse/bench -DCMAKE_BUILD_TYPE=RelWithDebInfo{with_benchmarks} &&
  cmake --build .noworse/bench -j "$(nproc)" --target {each} &&
  cp "$(find .noworse/bench -type f -name {each})" .noworse/{each}.bench
measure: .noworse/{each}.bench
pack: benchmarks
apt: [libbenchmark-dev, valgrind]
