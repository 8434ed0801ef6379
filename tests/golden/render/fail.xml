<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="noworse" tests="10" failures="3" errors="0" skipped="2" time="0">
  <testsuite name="bench.speed" tests="5" failures="1" errors="0" skipped="2" time="0">
    <testcase classname="bench.speed" name="BM_Parse/4096 time" time="0">
      <failure message="BM_Parse/4096 takes 26.5% longer, and the limit is 5%." type="regression">BM_Parse/4096 takes 26.5% longer, and the limit is 5%.
fix: if it is intended, run `noworse accept --match 'BM_Parse/4096'`
also: cpu_time +25.0%
noise: ±1.2%, from 20 baseline runs and 3 new</failure>
    </testcase>
    <testcase classname="bench.speed" name="BM_Old time" time="0">
      <system-out>BM_Old: time 80 ns (removed)</system-out>
    </testcase>
    <testcase classname="bench.speed" name="BM_Hash time" time="0">
      <skipped message="BM_Hash: time 212 ns → 229 ns (+8.0%)">BM_Hash: time 212 ns → 229 ns (+8.0%)
noise: ±6.0%, from 1 baseline run and 1 new; it takes 18.0% to be sure
note: the change is within the noise; more runs would settle it</skipped>
    </testcase>
    <testcase classname="bench.speed" name="BM_Decode time" time="0">
      <skipped message="BM_Decode: time 1.5 µs → 1.8 µs (+20.0%)">BM_Decode: time 1.5 µs → 1.8 µs (+20.0%)
note: validates UTF-8 now</skipped>
    </testcase>
    <testcase classname="bench.speed" name="series within the limit" time="0"/>
  </testsuite>
  <testsuite name="code.sizes" tests="1" failures="0" errors="0" skipped="0" time="0">
    <testcase classname="code.sizes" name="series within the limit" time="0"/>
  </testsuite>
  <testsuite name="code.stay-simple" tests="2" failures="1" errors="0" skipped="0" time="0">
    <testcase classname="code.stay-simple" name="open_session (src/session.c) complexity" time="0">
      <failure message="open_session (src/session.c:41): complexity 20 → 23 (+15.0%)" type="regression">open_session (src/session.c:41): complexity 20 → 23 (+15.0%)
was: start_session
advice: Split the function.</failure>
    </testcase>
    <testcase classname="code.stay-simple" name="series within the limit" time="0"/>
  </testsuite>
  <testsuite name="cpu.hot-path" tests="2" failures="1" errors="0" skipped="0" time="0">
    <testcase classname="cpu.hot-path" name="copy_bytes total" time="0">
      <failure message="copy_bytes: total 20.00% → 24.27% (+4.27pt)" type="regression">copy_bytes: total 20.00% → 24.27% (+4.27pt)
path: main › serve › read_request › copy_bytes
also: inherited by read_request, serve</failure>
    </testcase>
    <testcase classname="cpu.hot-path" name="series within the limit" time="0"/>
  </testsuite>
</testsuites>
