#include "inputs/generators.h"

namespace noworse::inputs {
namespace {

constexpr Pattern kPatterns[] = {
    {.format = "function-table",
     .item = "$name : $small : $small : $real : $large : 2 : $small : 1 : 0 : $small : 3 : "
             "0.3999999999999999 ：0\n"},
    {.format = "table",
     .opening = "name,file,time,size,allocations\n",
     .item = "$name,$file,$time $unit,$large,$small\n"},
    {.format = "lizard-csv",
     .item = "$small,$small,$large,2,$small,\"$name@14-37@$file\",\"$file\",\"$name\","
             "\"$name( int from , int to)\",14,37\n"},
    {.format = "lizard-text",
     .opening = "==========\n  NLOC    CCN   token  PARAM  length  location  \n----------\n",
     .item = "      $small      $small    $large      2      $small $name@14-37@$file\n",
     .closing = "9 file analyzed.\n"},
    {.format = "pmccabe", .item = "$small\t$small\t$small\t14\t$small\t$file(14): $name\n"},
    {.format = "size-berkeley",
     .opening = "   text\t   data\t    bss\t    dec\t    hex\tfilename\n",
     .item = "   $large\t   $large\t     $small\t   8509\t   213d\t$name.o\n"},
    {.format = "size-sysv",
     .item = "$name.o  :\nsection     size   addr\n.text       $large      0\n"
             ".data       $small      0\n.eh_frame   $large      0\nTotal       8549\n\n\n"},
    {.format = "bloaty-csv",
     .opening = "sections,symbols,vmsize,filesize\n",
     .item = ".text,\"$name(int, int)\",$large,$large\n"},
    {.format = "nm", .item = "00000000000$hex 00000000000$hex T $name\n"},
    {.format = "esbuild-json",
     .opening = R"({"inputs": {}, "outputs": {)",
     .item = R"(
  "dist/$name.js": {"imports": [], "inputs": {"$file": {"bytesInOutput": $small}}, "bytes": $large})",
     .between = ",",
     .closing = "}}\n"},
    {.format = "size-limit-json",
     .opening = "[",
     .item = R"(
  {"name": "$name", "passed": true, "size": $large, "sizeLimit": 9000})",
     .between = ",",
     .closing = "]\n"},

    {.format = "lcov",
     .item = "TN:\nSF:src/$name.cc\nFN:10,Work\nFNDA:$large,Work\n$lines\nend_of_record\n"},
    {.format = "go-cover",
     .opening = "mode: count\n",
     .item = "example.com/store/$name.go:12.30,15.2 2 "
             "$large\nexample.com/store/$name.go:17.4,20.16 9 $covered\n"},
    {.format = "cobertura",
     .opening =
         "<?xml version=\"1.0\"?>\n<coverage line-rate=\"0.8\"><packages><package><classes>\n",
     .item = R"xml(  <class name="$name" filename="src/$name.cc"><methods/><lines>
    <line number="10" hits="$large"/><line number="12" hits="$covered"/>
    <line number="14" hits="$small" branch="true" condition-coverage="50% (1/2)"/>
  </lines></class>
)xml",
     .closing = "</classes></package></packages></coverage>\n"},
    {.format = "jacoco",
     .opening = "<?xml version=\"1.0\"?>\n<report name=\"store\"><package name=\"org/example\">\n",
     .item = R"(  <sourcefile name="$name.java">
    <line nr="10" mi="0" ci="$small" mb="1" cb="1"/><line nr="12" mi="3" ci="$covered" mb="0" cb="0"/>
  </sourcefile>
)",
     .closing = "</package></report>\n"},

    {.format = "sarif",
     .opening =
         R"({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": [)",
     .item = R"(
  {"ruleId": "$rule", "level": "warning", "message": {"text": "'$name' is never used"},
   "locations": [{"physicalLocation": {"artifactLocation": {"uri": "$file"},
                  "region": {"startLine": $large, "startColumn": 5, "endColumn": 20}}}]})",
     .between = ",",
     .closing = "]}]}\n"},
    {.format = "eslint-json",
     .opening = "[",
     .item = R"(
  {"filePath": "src/$name.js", "suppressedMessages": [], "messages": [
    {"ruleId": "rule-$small", "severity": 2, "message": "'$name' is never used", "line": $large, "column": 5}]})",
     .between = ",",
     .closing = "]\n"},
    {.format = "cargo-json",
     .item =
         R"({"reason":"compiler-message","message":{"message":"unused variable: `$name`","code":{"code":"lint_$small"},"level":"warning",)"
         R"("spans":[{"file_name":"src/$name.rs","line_start":$large,"column_start":5,"is_primary":true,"expansion":null}],"children":[]}})"
         "\n",
     .closing = R"({"reason":"build-finished","success":true})"
                "\n"},
    {.format = "golangci-json",
     .opening = R"({"Issues":[)",
     .item = R"(
  {"FromLinter":"linter$small","Text":"$name is unused","Pos":{"Filename":"pkg/$name.go","Line":$large,"Column":5}})",
     .between = ",",
     .closing = R"(],"Report":{"Linters":[]}})"
                "\n"},
    {.format = "checkstyle",
     .opening = "<?xml version=\"1.0\"?>\n<checkstyle version=\"10.0\">\n",
     .item =
         R"(<file name="src/$name.java"><error line="$large" severity="error" message="$name is unused" source="Rule$small"/></file>)"
         "\n",
     .closing = "</checkstyle>\n"},
    {.format = "diagnostics",
     .item = "$file:$large:7: warning: unused variable '$name' [-Wunused-$small]\n"
             "  $large |   int $name = 0;\n      |       ^~~~~~\n"},

    {.format = "jmh-csv",
     .opening =
         R"csv("Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: size"
)csv",
     .item = "\"org.example.Store.$name\",\"avgt\",1,25,$time,0.5,\"$unit/op\",$large\n"},
    {.format = "jmh-text",
     .item =
         "# Benchmark mode: Average time, time/op\n# Benchmark: org.example.Store.$name\n"
         "# Parameters: (size = $large)\n\n# Fork: 1 of 1\n# Warmup Iteration   1: $large ns/op\n"
         "Iteration   1: $time $unit/op\nIteration   2: $time $unit/op\n\nResult \"$name\":\n\n"},
    {.format = "benchmark-js", .item = "$name x $large ops/sec ±$small.25% (90 runs sampled)\n"},
    {.format = "divan",
     .opening = "store       fastest │ slowest │ median │ mean │ samples │ iters\n",
     .item = "├─ $name  1 ns │ 9 s │ $time $unit │ $time $unit │ 100 │ $large\n"
             "│         1 GB/s │ 1 B/s │ $small MB/s │ $small MB/s │     │\n"},
    {.format = "gungraun",
     .item = "store::group::$name short:10\n  Instructions:     $large|N/A   (*********)\n"
             "  L1 Hits:          $large|N/A   (*********)\n"},
    {.format = "junit-xml",
     .opening = "<?xml version=\"1.0\"?>\n<testsuites><testsuite name=\"store\">\n",
     .item = "  <testcase classname=\"store.Tests\" name=\"$name\" time=\"$seconds\"/>\n",
     .closing = "</testsuite></testsuites>\n"},
    {.format = "vitest-json",
     .opening =
         R"({"files": [{"filepath": "/a.bench.ts", "groups": [{"fullName": "a", "benchmarks": [)",
     .item = R"(
  {"name": "$name", "rank": $small, "samples": [], "hz": $real, "mean": $real, "median": $real})",
     .between = ",",
     .closing = "]}]}]}\n"},
    {.format = "vitest-5-json",
     .opening =
         R"({"numTotalTestSuites": 1, "testResults": [{"assertionResults": [{"benchmarks": [{"name": "a", "tasks": [)",
     .item = R"(
  {"name": "$name", "rank": $small, "latency": {"mean": $real, "p50": $real}})",
     .between = ",",
     .closing = "]}], \"fullName\": \"a\"}]}]}\n"},
    {.format = "pyperf-json",
     .opening = R"({"metadata": {"unit": "second"}, "benchmarks": [)",
     .item = R"(
  {"metadata": {"name": "$name"}, "runs": [{"warmups": [[1, 0.1]]}, {"values": [$seconds, 0.00$large]}]})",
     .between = ",",
     .closing = "]}\n"},
    {.format = "k6-json",
     .opening = R"({"metrics": {"iteration_duration": {"med": 1},)",
     .item = R"k6(
  "http_req_duration{page:$name}": {"avg": $real, "med": $real, "p(95)": $large})k6",
     .between = ",",
     .closing = "}}\n"},

    {.format = "gbench-json",
     .opening = R"({"context": {"executable": "./bench", "num_cpus": 8}, "benchmarks": [)",
     .item = R"(
    {
      "name": "$name",
      "run_name": "$name",
      "run_type": "iteration",
      "repetitions": 1,
      "threads": 1,
      "iterations": $large,
      "real_time": $time,
      "cpu_time": $time,
      "time_unit": "$unit",
      "bytes_per_second": $real
    })",
     .between = ",",
     .closing = "]}\n"},
    {.format = "gbench-console",
     .opening = "----------\nBenchmark          Time             CPU   Iterations UserCounters...\n"
                "----------\n",
     .item = "$name/64       $time $unit       $time $unit       $large "
             "items_per_second=$small.5M/s\n"},
    {.format = "gbench-csv",
     .opening = "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,"
                "label,error_occurred,error_message\n",
     .item = "\"$name\",$large,$time,$time,$unit,$real,,,,\n"},
    {.format = "go-bench",
     .opening = "goos: linux\ngoarch: amd64\npkg: example.com/store\n",
     .item =
         "BenchmarkStore/$name-8 \t    $large\t    $ns ns/op\t  $large B/op\t  $small allocs/op\n",
     .closing = "PASS\nok  \texample.com/store\t9.1s\n"},
    {.format = "go-json",
     .opening = R"({"Time":"2026-03-01T10:00:00Z","Action":"start","Package":"example.com/store"}
)",
     .item = R"({"Time":"2026-03-01T10:00:01Z","Action":"output","Package":"example.com/store",)"
             R"("Output":"BenchmarkStore/$name-8 \t  $large\t  $ns ns/op\t  $large B/op\n"})"
             "\n",
     .closing = R"({"Time":"2026-03-01T10:00:09Z","Action":"pass","Package":"example.com/store"}
)"},
    {.format = "hyperfine-json",
     .opening = R"({"results": [)",
     .item = R"(
  {"command": "./$name --quiet", "mean": $seconds, "stddev": 0.0001, "median": $seconds,
   "user": $seconds, "system": 0.0, "min": $seconds, "max": $seconds,
   "times": [$seconds, 0.00$large, 0.00$large], "exit_codes": [0, 0, 0]})",
     .between = ",",
     .closing = "]}\n"},
    {.format = "hyperfine-csv",
     .opening = "command,mean,stddev,median,user,system,min,max\n",
     .item = "./$name --quiet,$seconds,0.0001,$seconds,$seconds,0,$seconds,$seconds\n"},
    {.format = "pytest-json",
     .opening = R"({"machine_info": {"python_version": "3.11.2"}, "benchmarks": [)",
     .item = R"(
  {"name": "test_$name", "fullname": "test_store.py::test_$name", "params": null,
   "stats": {"mean": $seconds, "median": $seconds, "rounds": 3,
             "data": [$seconds, 0.00$large, 0.00$large]}})",
     .between = ",",
     .closing = "]}\n"},
    {.format = "jmh-json",
     .opening = "[",
     .item = R"(
  {"jmhVersion": "1.37", "benchmark": "org.example.Store.$name", "mode": "avgt", "threads": 1,
   "params": {"size": "$large"}, "secondaryMetrics": {},
   "primaryMetric": {"score": $time, "scoreUnit": "$unit/op", "rawData": [[$time, $time], [$time]]}})",
     .between = ",",
     .closing = "]\n"},
    {.format = "benchmarkdotnet-json",
     .opening = R"({"HostEnvironmentInfo": {"ProcessorName": "Example CPU"}, "Benchmarks": [)",
     .item = R"(
  {"Namespace": "Example", "Type": "Store", "Method": "$name", "FullName": "Example.Store.$name",
   "Statistics": {"N": 3, "Mean": $ns, "Median": $ns, "OriginalValues": [$ns, $real, $real]},
   "Memory": {"BytesAllocatedPerOperation": $large}})",
     .between = ",",
     .closing = "]}\n"},
    {.format = "catch2-xml",
     .opening = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Catch2TestRun name=\"bench\">\n",
     .item = R"(  <TestCase name="store $name" filename="$file" line="$large">
    <BenchmarkResults name="$name" samples="100" iterations="$small">
      <mean value="$ns" lowerBound="$ns" upperBound="$ns" ci="0.95"/>
      <standardDeviation value="$small" lowerBound="1" upperBound="30" ci="0.95"/>
    </BenchmarkResults>
    <OverallResult success="true"/>
  </TestCase>
)",
     .closing = "</Catch2TestRun>\n"},
    {.format = "catch2-console",
     .opening = R"(-------------------------------------------------------------------------------
store
-------------------------------------------------------------------------------
store.cc:15
...............................................................................

benchmark name                       samples       iterations    est run time
                                     mean          low mean      high mean
                                     std dev       low std dev   high std dev
-------------------------------------------------------------------------------
)",
     .item = R"($name                                100           $small    1.08112 ms
                                        $time $unit    $time $unit    $time $unit
                                        3.79368 us    31.3431 ns    6.97175 us

)",
     .closing = R"(===============================================================================
All tests passed (1 assertion in 1 test case)
)"},
    {.format = "criterion",
     .item = "Benchmarking $name: Analyzing\n$name\n"
             "                        time:   [$time $unit $time $unit $time $unit]\n"
             "Found $small outliers among 100 measurements (4.00%)\n"},
    {.format = "libtest",
     .item = "test benches::$name ... bench:      $ns ns/iter (+/- $large)\n",
     .closing = "\ntest result: ok. 0 passed; 0 failed; 0 ignored; 9 measured; 0 filtered out\n"},
    {.format = "perf-stat", .item = R"(
 Performance counter stats for './$name':

             $small.97 msec task-clock               #    0.348 CPUs utilized
               $large      page-faults               #   76.369 K/sec
           $large$large      instructions

       0.0$large seconds time elapsed

)"},
    {.format = "perf-stat-csv",
     .item = "$small.39,msec,task-clock,5388035,100.00,0.359,CPUs utilized\n"
             "$large,,page-faults,5388035,100.00,84.817,K/sec\n"},
    {.format = "perf-stat-json",
     .item = R"({"counter-value" : "$large.000000", "unit" : "", "event" : "page-faults", )"
             R"("event-runtime" : 5283113, "pcnt-running" : 100.00})"
             "\n"},
    {.format = "noworse-json",
     .opening = R"({"noworse_measured": 1, "benchmarks": [)",
     .item = R"(
  {"name": "$name", "time": [$ns], "instructions": {"value": $large, "tolerance": 0, "functions": [
    {"name": "Work", "self": $small, "total": $large,
     "lines": [{"file": "$file", "line": 14, "cost": $small}]}]}})",
     .between = ",",
     .closing = "]}\n"},
    {.format = "bmf-json",
     .opening = "{",
     .item = R"(
  "$name": {"latency": {"value": $ns, "lower_value": $large, "upper_value": $large}})",
     .between = ",",
     .closing = "}\n"},
    {.format = "gab-custom-json",
     .opening = "[",
     .item = R"(
  {"name": "$name", "unit": "$unit", "value": $time, "range": "± $small"})",
     .between = ",",
     .closing = "]\n"},
    {.format = "gab-data-js",
     .opening = R"(window.BENCHMARK_DATA = {"lastUpdate": 1772359200000, "entries": {"Store": [
{"commit": {"id": "0123456789abcdef0123456789abcdef01234567"}, "date": 1772359200000,
 "tool": "cargo", "benches": [)",
     .item = R"(
  {"name": "$name", "value": $time, "range": "± $small", "unit": "$unit/iter"})",
     .between = ",",
     .closing = "]}]}}\n"},
};

}  // namespace

std::span<const Pattern> Patterns() { return kPatterns; }

}  // namespace noworse::inputs
