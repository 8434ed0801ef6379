title: Clippy
name: lint
takes: '`rustup component add clippy`'
let:
  clippy: {program: cargo-clippy}
needs: clippy
# A lint that is denied would stop the build, and hide the findings after it.
run: cargo clippy --workspace --message-format json -- --cap-lints warn > .noworse/clippy.json
files: .noworse/clippy.json
pack: findings
