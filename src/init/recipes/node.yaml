title: Node.js
manifests: package.json
sign: has_code
needs: is_installed
takes: Node.js with npm
let:
  package_name: {files: package.json, has: '"name"\s*:\s*"([^"]+)'}
  has_code: {files: '**/*js **/*.jsx **/*.ts **/*.tsx **/*.mts **/*.vue **/*.svelte'}
  manager:
    - {files: pnpm-lock.yaml, up: true, value: pnpm}
    - {files: yarn.lock, up: true, value: yarn}
    - {value: npm}
  is_installed: [{program: '{manager}'}, {program: npx}]
  tool:
    - {program: '{manager}', value: '{manager}'}
    - files: package.json
      up: true
      has: '"packageManager"\s*:\s*"(pnpm@[\d.]+)'
      value: 'npx --yes \1'
    - {value: 'npx --yes {manager}'}
  # None of these rewrites the lock file, or installs again what is there.
  install:
    - {files: pnpm-lock.yaml, up: true, value: '{tool} install --frozen-lockfile'}
    - {files: yarn.lock, up: true, has: '^__metadata:', value: '{tool} install --immutable'}
    - {files: yarn.lock, up: true, value: '{tool} install --frozen-lockfile'}
    - {value: npm install --no-save --no-audit --no-fund}
  exec:
    - {files: pnpm-lock.yaml, up: true, value: '{tool} exec'}
    - {files: yarn.lock, up: true, has: '^__metadata:', value: '{tool} run'}
    - {files: yarn.lock, up: true, value: '{tool} --silent run'}
    - {value: npx}
  build: {files: package.json, has: '"build"\s*:\s*"', value: '{tool} run build', otherwise: npm run build}
  code: {files: 'src source lib', path: '^\./([^/]+)/.*\.[cm]?[jt]sx?$'}
  in_ci: {files: 'pnpm-lock.yaml yarn.lock', up: true, value: corepack enable}
step: |
  - uses: actions/setup-node@v6
    with:
      node-version: 24
      package-manager-cache: false
ci: '{in_ci}'
