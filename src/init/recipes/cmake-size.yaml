title: the size of what is installed
name: size
takes: a compiled target with an `install` rule
let:
  installs: {files: '**/CMakeLists.txt **/*.cmake', has: '(?i:install)\s*\(\s*TARGETS'}
  with_install:
    files: CMakeLists.txt
    has: '(?i:option)\s*\(\s*(\w*_INSTALL)\s'
    but: '(?i)(^|_)(no|disable|skip|without)_'
    value: ' -D\1=ON'
    join: ''
needs: [compiles, installs]
setup: >-
  cmake -B .noworse/size -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX=/usr
  -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_TESTING=OFF{only_product}{with_install} &&
  cmake --build .noworse/size -j "$(nproc)"
run: >-
  cd .noworse && rm -rf usr && DESTDIR=$PWD cmake --install size &&
  find usr -type f \( -name '*.a' -o -name '*.so*' -o -path 'usr/bin/*' \) -exec size {} + > size.txt
files: .noworse/size.txt
pack: binary-size
archives: true
