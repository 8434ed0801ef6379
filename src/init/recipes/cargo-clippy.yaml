title: Clippy
name: lint
takes: '`rustup component add clippy`'
let:
  clippy: {program: cargo-clippy}
  targets:
    - {files: '**/benches/*.rs', has: '^#!\[feature', value: --tests}
    - {value: --all-targets}
  # Features may exclude each other, so all are on only where the project's own CI has them so.
  features: {files: .github/workflows, has: --all-features, value: ' --all-features'}
needs: clippy
# A lint that is denied would stop the build, and hide the findings after it.
run: >-
  cargo clippy --workspace {targets}{features} --message-format json -- --cap-lints warn
  > .noworse/clippy.json
files: .noworse/clippy.json
pack: findings
