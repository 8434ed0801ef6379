// pytest-benchmark, from version 3.2 on, through the plugin in helpers/noworse_pytest.py.

#include <absl/strings/str_format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"

namespace noworse {
namespace {

class Pytest final : public Harness {
 public:
  using Harness::Harness;

  Traits TraitsOf(std::string_view /*name*/) const override {
    return {.loop = Traits::Loop::kInterpreted,
            .clocks = Traits::Clocks::kWithConduct,
            .heap = Traits::Heap::kReportedFromLedger,
            .batch = "all",
            .brief_length = 6,
            .why_uncountable = "runs in an interpreter, whose instructions are not counted",
            .steady_environment = {"PYTHONMALLOC=malloc", "PYTHONHASHSEED=0"}};
  }

  absl::StatusOr<std::vector<std::string>> List(const Runner& run,
                                                const std::string& home) override {
    home_ = home;
    RETURN_IF_ERROR(InstallHelper("noworse_pytest.py", home).status());
    RETURN_IF_ERROR(run.output_of(JobIn(home, {"--collect-only"})).status());
    return NamesIn(JoinPath(home, "listing"));
  }

  Invocation Invoke(std::span<const std::string> names, const Request& request,
                    const std::string& scratch) const override {
    TellHelper(names, scratch);
    const bool traces = request.extra == Request::Extra::kHotLines ||
                        request.extra == Request::Extra::kAllocationSites;
    std::vector<std::string> flags = {absl::StrFormat("--noworse-seconds=%g", request.seconds)};
    if (traces) flags.emplace_back("--noworse-lines");
    return {JobIn(scratch, flags), "noworse-json", "results.json"};
  }

 private:
  Job JobIn(const std::string& folder, std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"-p", "noworse_pytest", Cat("--noworse-folder=", folder), "-o",
                               Cat("cache_dir=", folder, "/cache")});
    Job job = program_.With(flags);
    const std::string path = VariableOf(job, "PYTHONPATH");
    job.environment.push_back(Cat("PYTHONPATH=", path, path.empty() ? "" : ":", home_));
    return job;
  }

  std::string home_;
};

// As in `pytest`, `python -m pytest` and `uv run pytest`.
bool IsPytest(const Program& program) {
  static const RE2 kCommand(
      R"(^((\S*/)?(python[\d.]*|pypy\d*)( -\S+)* -m |(\S*/)?(uv|poetry|pdm|hatch|pipenv|pixi) run( -\S+)* (\S+ -m )?|\S*/)?py\.?test(-3)?( |$))");
  return RE2::PartialMatch(Join(program.words(), " "), kCommand);
}

}  // namespace

constexpr HarnessType kPytest = {"pytest", "a run of pytest", IsPytest, MakeHarness<Pytest>, true};

}  // namespace noworse
