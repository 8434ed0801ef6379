title: CMake
manifests: CMakeLists.txt
holds_nested: true
needs: cmake
takes: cmake on the PATH
let:
  package_name: {files: CMakeLists.txt, has: '(?i:project)\s*\(\s*([\w-]+)'}
  cmake: {program: cmake}
  # What does not ship is switched off, since it often needs further libraries.
  only_product:
    files: CMakeLists.txt
    has: '(?i:option)\s*\(\s*(\w*(?i:test|bench|example|sample|fuzz|_docs?\b)\w*)'
    but: '(?i)(^|_)(no|disable|skip|without)_'
    value: ' -D\1=OFF'
    join: ''
  with_benchmarks:
    files: CMakeLists.txt
    has: '(?i:option)\s*\(\s*(\w*(?i:bench)\w*)'
    but: '(?i)(^|_)(no|disable|skip|without)_'
    value: ' -D\1=ON'
    join: ''
  compiles: {files: '**/*.c **/*.cc **/*.cpp **/*.cxx', shipped: true}
  # The commands name what is left out, so that code in a new place is measured too.
  other_folders:
    files: '**/*.[ch] **/*.cc **/*.[ch]pp **/*.[ch]xx'
    path: '(?i)^\./((?:[^/]+/)*?(?:(?:unit_?)?tests?|testing|examples?|samples?|bench\w*|fuzz\w*|vendor|third.?party|extern(?:als?)?|deps|docs?))/'
    value: ' :!\1'
    join: ''
  test_programs:
    files: '*[Tt]est*.c* */*[Tt]est*.c* !test*/* !**/*_test.* !**/*_unittest.*'
    has: '\bmain\s*\(|\bTEST(?:_F|_CASE)?\s*\('
    path: '^\./(.*)'
    value: ' :!\1'
    join: ''
  others: {value: " ':!*_test.*' ':!*_unittest.*'{other_folders}{test_programs}"}
