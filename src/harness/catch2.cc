// Catch2 3. It can select only test cases, so one process runs all the benchmarks of a case.

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"

namespace noworse {
namespace {

// Catch2 refuses a flag that is given twice, and would combine a further test spec with the user's.
struct Catch2Line {
  Catch2Line() = default;
  Catch2Line(const Program& program, const std::vector<std::string>& words) {
    static const RE2 kTakesNoValue(
        R"(-[sbeia#]+|--(success|break|nothrow|invisibles|abort|filenames-as-tags|)"
        R"(allow-running-no-tests|benchmark-no-analysis)|.*[=:].*)");
    static const RE2 kSelects(R"((-f|--input-file|--shard-(count|index))([=:].*)?)");
    static const RE2 kSetsLength(R"(--benchmark-(samples|warmup-time)([=:].*)?)");
    static const RE2 kReports(R"((-[rov]|--(reporter|out|verbosity|benchmark-.*))([=:].*)?)");
    for (size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      const bool is_flag = word.starts_with('-');
      const bool is_program =
          i == 0 || (Contains(word, "/") && PathExists(JoinPath(program.folder(), word)));
      std::vector<std::string> unused;
      std::vector<std::string>& part = RE2::FullMatch(word, kSetsLength) ? length
                                       : RE2::FullMatch(word, kReports)  ? unused
                                       : is_program || (is_flag && !RE2::FullMatch(word, kSelects))
                                           ? rest
                                           : selection;
      part.push_back(word);
      if (is_flag && !RE2::FullMatch(word, kTakesNoValue) && i + 1 < words.size() &&
          !words[i + 1].starts_with('-'))
        part.push_back(words[++i]);
    }
    // Both sides must generate the same inputs.
    if (!program.HasFlag("--rng-seed")) rest.insert(rest.end(), {"--rng-seed", "1"});
  }

  std::vector<std::string> selection;
  std::vector<std::string> length;
  std::vector<std::string> rest;
};

std::string SpecOf(std::string name) {
  RE2::GlobalReplace(&name, RE2(R"(([\\,\[\]"*~]))", RE2::Latin1), R"(\\\1)");
  return Cat("\"", name, "\"");
}

class Catch2 final : public Harness {
 public:
  using Harness::Harness;

  // It spends over a second on timing its clock, unless that runs very fast. The iterations of a
  // loop follow from the clock too, so the cost of two readings is spread unevenly.
  Traits TraitsOf(std::string_view name) const override {
    return {.loop = Traits::Loop::kBetweenReadings,
            .clocks = Traits::Clocks::kMonotonic,
            .heap = Traits::Heap::kMalloc,
            .batch = cases_.find(name)->second,
            .clock_speed = 200,
            .burst = 10'000,
            .tolerance = 0.5};
  }

  // Only a run shows the benchmarks. A row's group is its case, and then any sections.
  absl::StatusOr<std::vector<std::string>> List(const Runner& run,
                                                const std::string& home) override {
    ASSIGN_OR_RETURN(const std::vector<std::string> words, program_.ExpandWords(run.output_of));
    line_ = {program_, words};
    ASSIGN_OR_RETURN(const std::string listing,
                     run.output_of(JobOf(line_.selection, {"--list-tests", "-v", "quiet"})));
    Names cases;
    for (std::string_view name : Split(listing, '\n')) {
      if (name.starts_with("\"#")) name = name.substr(1, name.size() - 2);
      cases.emplace(Trim(name));
    }
    ASSIGN_OR_RETURN(const Run results, run.results_of(With(line_.selection, Length(1, 0), home)));
    std::vector<std::string> names;
    for (RowId row = 0; row < results.rows.size(); ++row) {
      std::string_view own = results.rows.group(row);
      while (!cases.contains(own) && Contains(own, "/")) own = own.substr(0, own.rfind('/'));
      cases_[names.emplace_back(Describe(results.rows[row]))] = own;
      const Column* time = results.FindColumn(kTime, row);
      sample_seconds_[std::string(own)].push_back(
          std::fmax(time != nullptr ? time->At(row) / 1e9 : 0, kShortestSample));
    }
    if (names.empty()) return absl::UnimplementedError("");
    return names;
  }

  Invocation Invoke(std::span<const std::string> names, const Request& request,
                    const std::string& scratch) const override {
    const std::string& own = cases_.find(names[0])->second;
    const std::vector<double>& times = sample_seconds_.at(own);
    if (request.is_own_length())
      return With({SpecOf(own)}, request.with_allocations ? CountedLength() : OwnLength(times),
                  scratch);
    const double samples =
        std::ceil(request.seconds / request.clock_speed / MeanSample(times, kSampleOfSlowClock));
    return With({SpecOf(own)}, Length(samples, 1000 * request.seconds / 40), scratch);
  }

  RowId RowOf(const Run& results, std::string_view name) const override {
    return RowDescribedAs(results, name);
  }

 private:
  // A sample lasts for a thousand readings of the clock at least. Those of brief pairs are slow.
  static constexpr double kShortestSample = 2.5e-5;
  static constexpr double kSampleOfSlowClock = 3e-4;
  static constexpr double kUsualSamples = 100;

  static double MeanSample(const std::vector<double>& times, double shortest = 0) {
    const auto sample = [&](double time) { return std::max(time, shortest); };
    return std::transform_reduce(times.begin(), times.end(), 0.0, std::plus(), sample) /
           static_cast<double>(times.size());
  }

  // The usual hundred samples of a quick benchmark are over too soon to be compared. So it gets
  // more, as far as the slower ones of its case allow.
  std::vector<std::string> OwnLength(const std::vector<double>& times) const {
    constexpr double kWantedSeconds = 0.03;
    constexpr double kMostSeconds = 0.2;
    const double samples =
        std::min(kWantedSeconds / std::ranges::min(times), kMostSeconds / MeanSample(times));
    std::vector<std::string> flags = line_.length;
    if (samples > kUsualSamples && !Contains(Join(flags, " "), "--benchmark-samples"))
      flags.insert(flags.end(), {"--benchmark-samples", std::to_string(std::lround(samples))});
    return flags;
  }

  // A warm-up would have further bursts.
  std::vector<std::string> CountedLength() const {
    double samples = kUsualSamples;
    RE2::PartialMatch(Join(line_.length, " "), R"(samples[ =:](\d+))", &samples);
    return Length(samples, 0);
  }

  static std::vector<std::string> Length(double samples, double warm_up_milliseconds) {
    return {"--benchmark-samples", std::to_string(std::lround(samples)), "--benchmark-warmup-time",
            std::to_string(std::lround(warm_up_milliseconds))};
  }

  Job JobOf(const std::vector<std::string>& selection,
            const std::vector<std::string>& flags) const {
    std::vector<std::string> words = line_.rest;
    words.insert(words.end(), flags.begin(), flags.end());
    words.insert(words.end(), selection.begin(), selection.end());
    return program_.Instead(words);
  }

  Invocation With(const std::vector<std::string>& selection, std::vector<std::string> flags,
                  const std::string& scratch) const {
    flags.insert(flags.end(),
                 {"-r", "xml", "-o", JoinPath(scratch, "results.xml"), "--benchmark-no-analysis"});
    return {JobOf(selection, flags), "catch2-xml", "results.xml"};
  }

  Catch2Line line_;
  std::map<std::string, std::string, std::less<>> cases_;      // By benchmark.
  std::map<std::string, std::vector<double>> sample_seconds_;  // By case.
};

// The name of a type that only a benchmark of the user's has. It survives stripping.
bool IsCatch2(const Program& program) {
  return program.Holds(Cat("N5Catch9Benchmark6Detail", "17BenchmarkFunction5model"));
}

}  // namespace

constexpr HarnessType kCatch2 = {"catch2", "a Catch2 program", IsCatch2, MakeHarness<Catch2>};

}  // namespace noworse
