#include "init/harness.h"

#include "base/text.h"
#include "model/pattern.h"

namespace noworse {
namespace {

// Regular expressions for a harness's own functions, and for the names that it has its users give
// theirs, which are all that a profile without call stacks may show.
constexpr std::string_view kHarnessSymbols[] = {
    R"(\bbenchmark::(internal::|State::|Run|\(anonymous)|\bBM_[A-Z])",  // Google Benchmark
    R"(\btesting\.\(\*B\)\.|^[\w./-]+\.Benchmark[A-Z_][\w.]*$)",        // Go
    R"(\bcriterion::|\bdivan::|\btest::bench::)",                       // Rust
    R"(\borg.openjdk.jmh\b|\bjmh_generated\b|_jmhTest\b)",              // JMH
    R"(\bCatch::Benchmark::|\bnanobench::)",                            // Catch2, nanobench
    R"(\bpytest_benchmark.fixture\b|\bpyperf[./])",                     // Python
    R"(\bBenchmarkDotNet\.)",                                           // .NET
    R"(\btinybench\b|\bmitata\b|\bbenchmark/benchmark\.js\b)"};         // JavaScript

}  // namespace

bool IsProfileOfHarness(const Run& run) {
  if (run.profiles.empty()) return false;
  static const Pattern kHarness = *Pattern::Parse(Cat("/", Join(kHarnessSymbols, "|"), "/"));
  for (RowId row = 0; row < run.rows.size(); ++row) {
    if (kHarness.Matches(run.rows.name(row))) return true;
  }
  return false;
}

}  // namespace noworse
