title: Jest's coverage
name: coverage
takes: a script in package.json that runs jest
let:
  jest: {files: package.json, has: '"test[\w:]*"\s*:\s*"[^"]*\bjest\b'}
  modules:
    files: package.json
    has: '--experimental-vm-modules'
    value: 'NODE_OPTIONS=--experimental-vm-modules '
  # Otherwise the report has only the files that a test loads.
  include:
    - {files: 'package.json jest.config.*', has: collectCoverageFrom, value: ''}
    - {if: code, value: " --collectCoverageFrom='{code}/**/*.{js,jsx,ts,tsx}'"}
  shipped: {if: include, value: '{code}/*'}
needs: jest
setup: '{install}'
run: >-
  {modules}{exec} jest --coverage --coverageReporters=lcovonly --coverageThreshold='{}'
  --coverageDirectory="$PWD/.noworse/coverage"{include}
files: .noworse/coverage/lcov.info
pack: coverage
match: '{shipped}'
