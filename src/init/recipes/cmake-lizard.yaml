title: lizard
name: code
takes: lizard on the PATH
let:
  lizard: {program: lizard}
needs: [lizard, code]
run: lizard --csv -l cpp -i -1{code} > .noworse/code.csv
files: .noworse/code.csv
pack: complexity
ci: pipx install lizard
