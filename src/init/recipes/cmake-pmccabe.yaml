title: pmccabe
name: code
takes: pmccabe on the PATH, and no C++, which it cannot always parse
let:
  pmccabe: {program: pmccabe}
  only_c:
    - {files: '**/*.cc **/*.[ch]pp **/*.[ch]xx', shipped: true, value: ''}
    - {if: compiles}
needs: [pmccabe, only_c]
run: git grep -lz --untracked '' -- '*.c'{others} | xargs -0 pmccabe > .noworse/code.txt
files: .noworse/code.txt
pack: complexity
apt: pmccabe
