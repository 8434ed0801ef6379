title: the size of what is built
name: bundle
takes: a script `build` that writes to dist/
let:
  output:
    - files: package.json
      has: '"(?:main|module|import|default|require)"\s*:\s*"(?:\./)?(dist|build|out)/'
    - {files: package.json, has: '"build"\s*:\s*"[^"]*vite build', value: dist, otherwise: dist}
needs: [build, output]
setup: '{install}'
run: '{build}'
files: '{output}/**/*js'
format: file-size
pack: bundle-size
