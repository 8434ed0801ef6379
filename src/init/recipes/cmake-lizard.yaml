title: lizard
name: code
takes: lizard on the PATH
let:
  lizard: {program: lizard}
needs: lizard
run: >-
  git grep -lz --untracked '' -- '*.[ch]' '*.cc' '*.[ch]pp' '*.[ch]xx'{others} |
  xargs -0 lizard --csv -i -1 > .noworse/code.csv
files: .noworse/code.csv
pack: complexity
ci: pipx install lizard
