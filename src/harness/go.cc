// A Go test binary, as `go test -c` builds it.

#include "base/text.h"
#include "harness/harness.h"

#include <re2/re2.h>
#include <algorithm>

namespace noworse {
namespace {

constexpr std::string_view kGoPrefix = "Benchmark";
// The program's own output may stand before it on the line.
const LazyRE2 kPrintedName = {R"((Benchmark\S*) *\t)", RE2::Latin1};

// "a/b-8" without its "-8".
std::string_view WithoutNumber(std::string_view name) {
  const size_t hyphen = name.rfind('-');
  return hyphen != std::string_view::npos && AllDigits(name.substr(hyphen + 1))
             ? name.substr(0, hyphen)
             : name;
}

class GoTest final : public Harness {
 public:
  using Harness::Harness;

  // The runtime does some work of its own at times that no setting fixes.
  Traits TraitsOf(std::string_view /*name*/) const override {
    return {.loop = Traits::Loop::kFixed,
            .clocks = Traits::Clocks::kWall,
            .steady_environment = {"GODEBUG=asyncpreemptoff=1", "GOMAXPROCS=1", "GOGC=off"},
            .tolerance = 0.5};
  }

  // Sub-benchmarks exist only once their parent runs. With one CPU, names get no suffix.
  std::optional<Job> List() const override {
    std::vector<std::string> flags = {"-test.run=^$", "-test.benchtime=1x", "-test.count=1",
                                      "-test.cpu=1", "-test.v=false"};
    if (!HasFlag("-test.bench")) flags.emplace_back("-test.bench=.");
    return program_.With(flags);
  }

  std::vector<std::string> NamesIn(std::string_view listing) const override {
    std::vector<std::string> names;
    re2::StringPiece rest = listing;
    for (std::string name; RE2::FindAndConsume(&rest, *kPrintedName, &name);) {
      if (name != kGoPrefix) name.erase(0, kGoPrefix.size());
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
  }

  Invocation Invoke(std::span<const std::string> names, Length length,
                    const std::string& /*scratch*/) const override {
    std::vector<std::string> patterns;
    for (const std::string& name : names) {
      const std::string whole = name == kGoPrefix ? name : Cat(kGoPrefix, name);
      std::vector<std::string> levels;
      for (const std::string_view level : Split(whole, '/')) levels.push_back(ExactPattern(level));
      patterns.push_back(Join(levels, "/"));
    }
    const std::string time = length.iterations > 0 ? absl::StrFormat("%dx", length.iterations)
                                                   : absl::StrFormat("%.3fs", length.seconds);
    return {program_.With({"-test.run=^$", Cat("-test.bench=", Join(patterns, "|")),
                           Cat("-test.benchtime=", time), "-test.count=1"}),
            "go-bench"};
  }

  // Go prints the name, runs the benchmark, which may print anything, and then prints the figures.
  std::string ReportIn(std::string_view output) const override {
    static const LazyRE2 kNameOrFigures = {R"((Benchmark\S*) *\t|(\d+\t *\S+ ns/op.*\n))",
                                           RE2::Latin1};
    std::string report;
    std::string last_name;
    re2::StringPiece rest = output;
    for (std::string name, figures; RE2::FindAndConsume(&rest, *kNameOrFigures, &name, &figures);) {
      if (!name.empty()) last_name = name;
      if (!figures.empty()) report += Cat(last_name, "\t", figures);
    }
    return report;
  }

  // Under the user's -test.cpu=1,4 the reader keeps the suffixes, and the last run counts. On one
  // CPU there is no suffix, so the reader may take the end of "Put/keys-100" for one.
  RowId RowOf(const Run& results, std::string_view listed) const override {
    // The reader leaves the prefix on a function that is called just "Benchmark".
    const std::string name = Cat(listed.starts_with('/') ? kGoPrefix : "", listed);
    for (RowId row = HasFlag("-test.cpu") ? results.rows.size() : 0; row-- > 0;) {
      if (WithoutNumber(results.rows.name(row)) == name) return row;
    }
    const RowId row = Harness::RowOf(results, name);
    return row != kNoRow ? row : Harness::RowOf(results, WithoutNumber(name));
  }

 private:
  bool HasFlag(std::string_view flag) const {
    return Contains(program_.line(), Cat(flag, "=")) || Contains(program_.line(), Cat(flag, " "));
  }
};

// The name survives stripping. It is put together here, so that noworse itself does not hold it.
bool IsGoTest(const Program& program) { return program.Holds(Cat("testing.", "(*M).Run")); }

}  // namespace

constexpr HarnessType kGoTest = {"go", "a Go test binary", IsGoTest, MakeHarness<GoTest>};

}  // namespace noworse
