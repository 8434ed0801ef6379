title: Python
manifests: [pyproject.toml, setup.py, setup.cfg]
let:
  package_name: {files: pyproject.toml, has: '^name\s*=\s*"([^"]+)'}
  settings: {value: '*.toml .*.toml *.cfg *.ini .*.ini .pre-commit-config.yaml requirements* setup.py'}
  manager:
    - {program: uv, files: uv.lock, up: true, value: uv}
    - {program: poetry, files: poetry.lock, value: poetry}
  top: [{files: 'src/**/*.py', value: src}, {value: .}]
  # What comes before a tool's name. Without a manager, the project need not be installed.
  prefix:
    - {if: manager, value: '{manager} run '}
    - {value: 'PYTHONPATH={top}${PYTHONPATH:+:$PYTHONPATH} '}
  plain_prefix: {if: manager, value: '{manager} run '}
  install: {if: manager, files: poetry.lock, value: poetry install}
  code:
    - {files: 'src/**/*.py', value: src}
    - {files: '*/__init__.py', shipped: true, path: '^\./([^/]+)/', join: ','}
    - files: '*.py !setup.py !conftest.py !noxfile.py !tasks.py !test*.py'
      path: '^\./(.*)\.py'
      join: ','
      otherwise: PACKAGE
  # Flags that undo what the project's `addopts` would do to a measurement.
  no_cov: {files: '{settings}', has: '^\s*addopts\b(?:.*\n[ \t])*?.*--cov\b', value: ' --no-cov'}
  no_workers:
    files: '{settings}'
    has: '^\s*addopts\b(?:.*\n[ \t])*?.*\W(-n|--numprocesses)\W*(auto|logical|\d)'
    value: ' -n0'
  pytest_benchmark:
    - {if: manager, files: '{manager}.lock', up: true, has: '^name = "pytest-benchmark"'}
    - {if: manager, value: ''}
    - {program: pytest-benchmark}
  requirements:
    files: 'requirements*.txt requirements/*.txt *-requirements.txt'
    path: '^\./(requirements\.txt|.*(?:test|dev).*)'
    value: ' -r \1'
    join: ''
  extras:
    files: pyproject.toml
    has: '^(?:optional-dependencies\.|\[project\.optional-dependencies\](?:\n(?:[^\[\n].*)?)*?\n)(tests?|testing|dev)\s*='
    value: '[\1]'
  groups:
    files: pyproject.toml
    has: '^\[dependency-groups\](?:\n(?:[^\[\n].*)?)*?\n(tests?|testing|dev)\s*='
    value: ' --group \1'
  pip: [{if: manager, value: ''}, {value: pip install}]
  install_in_ci:
    - {if: manager, value: 'pipx install {manager}'}
    - {value: "pip install -e '.{extras}'{requirements}{groups}"}
step: |
  - uses: actions/setup-python@v6
    with:
      python-version: 3.x
ci: '{install_in_ci}'
