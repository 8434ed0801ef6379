title: ESLint
name: lint
takes: eslint in package.json, and its settings
let:
  eslint: {files: package.json, up: true, has: '"eslint"\s*:'}
  configured:
    - {files: 'eslint.config.* .eslintrc*'}
    - {files: package.json, has: '"eslintConfig"\s*:'}
  # Before flat settings, it looked only at files that end in .js.
  extensions:
    - {files: 'eslint.config.*', value: ''}
    - {files: package.json, has: eslint-plugin-vue, value: ' --ext .js,.jsx,.mjs,.cjs,.ts,.tsx,.mts,.cts,.vue'}
    - {value: ' --ext .js,.jsx,.mjs,.cjs,.ts,.tsx,.mts,.cts'}
needs: [eslint, configured]
setup: '{install}'
run: >-
  {exec} eslint .{extensions} --ignore-pattern dist --ignore-pattern '**/.noworse/**' -f json
  -o .noworse/eslint.json
exit_codes: [0, 1]
files: .noworse/eslint.json
pack: findings
