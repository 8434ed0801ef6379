title: cargo-llvm-cov
name: coverage
takes: '`cargo install cargo-llvm-cov`'
let:
  tool: {program: cargo-llvm-cov}
needs: tool
run: cargo llvm-cov --workspace --lcov --output-path .noworse/lcov.info
files: .noworse/lcov.info
pack: coverage
ci: rustup component add llvm-tools && cargo install --locked cargo-llvm-cov
