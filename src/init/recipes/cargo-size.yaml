title: the size of the program
name: size
takes: a binary target
let:
  program_name:
    - {files: Cargo.toml, has: '^\[\[bin\]\][^\[]*?^name\s*=\s*"([^"]+)'}
    - {files: src/main.rs, value: '{package_name}', otherwise: PROGRAM}
needs: program_name
run: >-
  cargo build --release --target-dir target --bin {program_name} &&
  size target/release/{program_name} > .noworse/size.txt
files: .noworse/size.txt
pack: binary-size
