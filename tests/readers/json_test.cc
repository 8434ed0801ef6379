#include "readers/tables/reading.h"

namespace noworse::testing::tables {
namespace {

using ::testing::HasSubstr;

ReadOptions ByLayout(const std::string& yaml) {
  return {.json = ParseJsonLayout("layout", yaml).value()};
}

constexpr std::string_view kEndpoints = R"({"host": "a", "endpoints": {
  "home": {"route": "/", "latency": {"p99": 2, "p99.9": 3}, "rps": 50, "runs": [1, 9, 2]},
  "cart": {"route": "/cart", "latency": {"p99": "4"}, "rps": 20, "error": "timed out"}}})";

TEST(JsonByPathTest, FindsRowsNamesAndNumbers) {
  const std::pair<std::string, std::string_view> cases[] = {
      {"{rows: endpoints.*, name: route, metrics: {p99: {path: latency.p99, unit: us}}}",
       "/: p99=2000ns\n/cart: p99=4000ns\n"},
      {"{rows: endpoints.*, group: ^.^.host, metrics: {rps: }}",
       "home (a): rps=50\ncart (a): rps=20\n"},
      {"{rows: endpoints.*, when: {'@': h*}, metrics: {'*': latency.p*}}", "home: p99=2 p99.9=3\n"},
      {R"({rows: endpoints.home, metrics: {a: runs, b: 'runs[1]', c: 'latency["p99.9"]', d: x or rps}})",
       "home: a=2 b=9 c=3 d=50\n"},
      {"{rows: endpoints.*, failed: error, metrics: {rps: }}", "home: rps=50\ncart:\n"},
      {"{rows: endpoints.cart, metrics: {'*': latency.p*}}", "cart: p99=4\n"},
      {"{metrics: {rps: endpoints.*.rps}}", "all: rps=35\n"},
  };
  for (const auto& [layout, rows] : cases)
    EXPECT_EQ(RowsOf(kEndpoints, ByLayout(layout)), rows) << layout;
}

TEST(JsonByPathTest, LinesOfOneNameAreSamples) {
  const ReadOptions options = ByLayout("{name: n, variant: p, metrics: {t: }}");
  const std::string line = "{\"n\": \"f\", \"p\": {\"k\": 1}, \"t\": 1}\n";
  EXPECT_EQ(RowsOf(line + ReplaceAll(line, "\"t\": 1", "\"t\": 3"), options), "f k=1: t=2\n");
  EXPECT_THAT(DoubtsOf(Cat("[", line, ",", line, "]"), options),
              HasSubstr("t:2: \"f\" comes again"));
  EXPECT_THAT(RowsOf(line + "{\"n\": \"g\"", options), HasSubstr("t:2: the JSON is cut off"));
}

TEST(JsonByPathTest, WhatIsNotThereOrNoNumberIsNeverZero) {
  EXPECT_THAT(RowsOf(kEndpoints, ByLayout("{rows: routes.*, metrics: {rps: }}")),
              HasSubstr("finds no row"));
  EXPECT_THAT(RowsOf(kEndpoints, ByLayout("{rows: endpoints.*, metrics: {rps: , p50: }}")),
              HasSubstr("no row has \"p50\""));
  EXPECT_THAT(RowsOf("[{\"t\": 1}]", ByLayout("{metrics: {t: }}")), HasSubstr("needs a `name`"));
  EXPECT_EQ(
      DoubtsOf("{\"a\": {\"t\": null},\n\"b\": {\"t\": \"n/a\"}}",
               ByLayout("{rows: '*', metrics: {t: }}")),
      "t:1: expected a finite number, found nan\nt:2: expected a number in \"t\", found \"n/a\"\n");
}

TEST(JsonByPathTest, ALayoutsFaultsHaveTheirLine) {
  EXPECT_THAT(ErrorOf(ParseJsonLayout("l", "rows: a\nmetrics: {x: 'a[1'}")),
              HasSubstr("l:2: path: \"a[1\" is no path"));
  EXPECT_THAT(ErrorOf(ParseJsonLayout("l", "rows: a")), HasSubstr("needs \"metrics\""));
}

TEST(UnknownJsonTest, ItsMessageHasTheLinesThatReadIt) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {kEndpoints, "home: p99=2 p99.9=3 rps=50 runs=2\ncart: p99=4 rps=20\n"},
      {R"({"v": 1, "suite": {"cases": [{"title": "a", "it's_ms": 2}, {"title": "b", "it's_ms": 3}]}})",
       "a: it's_ms=2000000ns\nb: it's_ms=3000000ns\n"},
      {"{\"op\": \"get\", \"qps\": 5}\n{\"op\": \"put\", \"qps\": 6}\n",
       "get: qps=5\nput: qps=6\n"},
      {R"({"width": 80})", "all: width=80\n"},
  };
  for (const auto& [text, rows] : cases) {
    const std::string message = RowsOf(text);
    ASSERT_THAT(message, HasSubstr("\njson:\n"));
    EXPECT_EQ(RowsOf(text, ByLayout(message.substr(message.find("\njson:")))), rows) << message;
  }
}

TEST(BuiltInJsonTest, EachIsToldByContentAndRead) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"({"files": [{"filepath": "/a.ts", "groups": [{"fullName": "a > b", "benchmarks": [{"name": "f", "mean": 9, "median": 2}]}]}]})",
       "f (a > b): time=2000000ns\n"},
      {R"({"inputs": {"a.ts": {"bytes": 9, "imports": []}}, "outputs": {"a.js": {"bytes": 4}}})",
       "a.js: size=4bytes\n"},
      {R"([{"name": "app", "passed": false, "size": 7, "sizeLimit": 5}])",
       "app: size=7bytes size_past_budget=7bytes\n"},
      {R"({"benchmarks": [{"runs": [{"warmups": [[1, 9]]}, {"values": [1, 2]}, {"values": [6]}]}], "metadata": {"name": "f"}})",
       "f: time=2000000000ns\n"},
      {R"({"benchmarks": [{"metadata": {"name": "f", "unit": "byte"}, "runs": [{"values": [8]}]}]})",
       "f: peak_memory=8bytes\n"},
      {R"k6({"metrics": {"iteration_duration": {"med": 1, "p(95)": 2}, "http_reqs": {"count": 6, "rate": 3},
            "checks": {"passes": 1, "value": 0.5}, "items": {"med": 4}}})k6",
       "iteration_duration: time=1000000ns p(95)=2000000ns\nhttp_reqs: throughput=3ops/s\nchecks: "
       "rate=0.5\nitems: value=4\n"},
  };
  for (const auto& [text, rows] : cases) EXPECT_EQ(RowsOf(text), rows);
  EXPECT_THAT(RowsOf(R"([{"name": "app", "size": 7, "ms": 5}])"), HasSubstr("not a known format"));
}

}  // namespace
}  // namespace noworse::testing::tables
