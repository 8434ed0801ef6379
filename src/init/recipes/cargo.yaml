title: Cargo
manifests: Cargo.toml
holds_nested: true
needs: cargo
takes: cargo on the PATH
let:
  cargo: {program: cargo}
  package_name: {files: Cargo.toml, has: '^\[package\][^\[]*?^name\s*=\s*"([^"]+)'}
