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
  folders:
    files: '*/**/*.[ch] */**/*.cc */**/*.[ch]pp */**/*.[ch]xx'
    shipped: true
    path: '^\./([^/]+)'
    value: ' \1'
    join: ''
  at_top: {files: '*.[ch] *.cc *.[ch]pp *.[ch]xx', path: '(\.\w+)$', value: ' *\1', join: ''}
  code: {value: '{folders}{at_top}'}
