title: Clippy
name: lint
takes: '`rustup component add clippy`'
let:
  clippy: {program: cargo-clippy}
  targets:
    - {files: '**/benches/*.rs', has: '^#!\[feature', value: --tests}
    - {value: --all-targets}
  # All features are on, unless some exclude each other or need a nightly compiler.
  features:
    - {files: .github/workflows, has: --all-features, value: ' --all-features'}
    - {files: '**/*.rs', has: 'compile_error!|cfg_attr\([^)]*feature\s*=.*\bfeature\(', value: ''}
    - {files: '**/Cargo.toml', has: '^\[features\]|\boptional\s*=\s*true', value: ' --all-features'}
needs: clippy
# A lint that is denied would stop the build, and hide the findings after it.
run: >-
  cargo clippy --workspace {targets}{features} --message-format json -- --cap-lints warn
  > .noworse/clippy.json
files: .noworse/clippy.json
pack: findings
