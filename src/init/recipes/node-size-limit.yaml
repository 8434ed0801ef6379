title: size-limit
name: bundle
takes: size-limit in package.json
let:
  size_limit: {files: package.json, has: '"size-limit"\s*:\s*"'}
  built: {if: build, value: '{build} && '}
needs: size_limit
setup: '{install}'
run: '{built}{exec} size-limit --json > .noworse/size-limit.json'
exit_codes: [0, 1]
files: .noworse/size-limit.json
pack: bundle-size
