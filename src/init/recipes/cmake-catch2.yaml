title: Catch2
name: bench
takes: a target that links it, with "bench" in its name
let:
  each:
    files: '**/CMakeLists.txt'
    has: '(?i:target_link_libraries)\s*\(\s*([\w.-]*(?i:bench)[\w.-]*)\s[^)]*Catch2'
    otherwise: TARGET
needs: each
setup: >-
  cmake -B .noworse/bench -DCMAKE_BUILD_TYPE=RelWithDebInfo{with_benchmarks} &&
  cmake --build .noworse/bench -j "$(nproc)" --target {each} &&
  cp "$(find .noworse/bench -type f -name {each})" .noworse/{each}.bench
# The spec takes in the cases that are hidden by the tag [!benchmark].
measure: .noworse/{each}.bench '*'
pack: benchmarks
apt: [catch2, valgrind]
