title: the compiler's warnings
name: warnings
takes: code that is compiled
let:
  flags:
    - {files: '**/CMakeLists.txt **/*.cmake', has: '-W(all|error)\b', value: ''}
    - {value: " -DCMAKE_C_FLAGS='-Wall -Wextra' -DCMAKE_CXX_FLAGS='-Wall -Wextra'"}
needs: compiles
# Some warnings come only from the optimiser.
setup: >-
  cmake -B .noworse/warnings -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_RULE_MESSAGES=OFF
  -DCMAKE_TARGET_MESSAGES=OFF -DBUILD_TESTING=OFF{only_product}{flags}
# A compiler warns only of what it compiles.
run: >-
  CCACHE_DISABLE=1 cmake --build .noworse/warnings --clean-first -j "$(nproc)"
  > .noworse/warnings.txt 2>&1
files: .noworse/warnings.txt
format: diagnostics
pack: findings
