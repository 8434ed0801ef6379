// Vitest 4 and 5, through helpers/noworse_vitest.mjs. Node loads that into every process of the
// command, so the command itself stays as it is.

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"
#include "io/json.h"

namespace noworse {
namespace {

class Vitest final : public Harness {
 public:
  using Harness::Harness;

  Traits TraitsOf(std::string_view /*name*/) const override {
    return {.loop = Traits::Loop::kInterpreted,
            .clocks = Traits::Clocks::kWithConduct,
            .batch = "all",
            .brief_length = 6,
            .why_uncountable = "runs in an interpreter, whose instructions are not counted"};
  }

  // A test of Vitest 5 may assert on its results, and then need the usual length to pass.
  absl::StatusOr<std::vector<std::string>> List(const Runner& run,
                                                const std::string& home) override {
    ASSIGN_OR_RETURN(helper_, InstallHelper("noworse_vitest.mjs", home));
    RETURN_IF_ERROR(SkipNpx(run));
    const std::string listing = JoinPath(home, "listing");
    absl::Status status = run.output_of(JobIn(home, "once")).status();
    if (!status.ok() && !IsCutShort(status) && PathExists(listing)) {
      RETURN_IF_ERROR(WriteFileAtomically(listing, ""));
      status = run.output_of(JobIn(home, "0")).status();
    }
    RETURN_IF_ERROR(status);
    return NamesIn(listing);
  }

  Invocation Invoke(std::span<const std::string> names, const Request& request,
                    const std::string& scratch) const override {
    TellHelper(names, scratch);
    const bool traces = request.extra == Request::Extra::kHotLines;
    return {JobIn(scratch, traces ? "lines" : absl::StrCat(request.seconds)), "noworse-json",
            "results"};
  }

  // Each worker adds its lines to the file.
  std::string ReportIn(std::string_view lines) const override {
    return Cat(R"({"noworse_measured":1,"benchmarks":[)", ReplaceAll(Trim(lines), "\n", ","), "]}");
  }

 private:
  // npx takes over half as long to start as Vitest does, and every sample needs a start.
  absl::Status SkipNpx(const Runner& run) {
    const std::string programs = AbsolutePath(JoinPath(program_.folder(), "node_modules/.bin"));
    const std::string vitest = JoinPath(programs, "vitest");
    job_ = program_.With({});
    if (!Join(program_.words(), " ").starts_with("npx vitest ") || !PathExists(vitest))
      return absl::OkStatus();
    ASSIGN_OR_RETURN(std::vector<std::string> words, program_.ExpandWords(run.output_of));
    words[1] = vitest;
    job_ = program_.Instead({words.begin() + 1, words.end()});
    AddEnvironment({Cat("PATH=", programs, ":", VariableOf(job_, "PATH"))}, job_);
    return absl::OkStatus();
  }

  // npx would download a Vitest where a tree has none.
  Job JobIn(const std::string& folder, std::string_view length) const {
    Job job = job_;
    AddEnvironment(
        {Cat("NODE_OPTIONS=", VariableOf(job, "NODE_OPTIONS"), " --import \"", helper_, "\""),
         Cat("NOWORSE_FOLDER=", folder), Cat("NOWORSE_LENGTH=", length), "npm_config_yes=false",
         "npm_config_update_notifier=false"},
        job);
    return job;
  }

  std::string helper_;
  Job job_;
};

// As in `npx vitest bench`, and in `npm run bench` if package.json gives that script so.
bool IsVitest(const Program& program) {
  static const RE2 kCommand(R"((^|[ /])vitest(\.mjs)?( \S+)* bench( |$))");
  static const RE2 kScript(R"(^(?:\S*/)?(?:npm|pnpm|yarn)(?: -\S+)*(?: run| run-script)? (\S+))");
  std::string line = Join(program.words(), " ");
  if (std::string name;
      !RE2::PartialMatch(line, kCommand) && RE2::PartialMatch(line, kScript, &name)) {
    const std::string path = JoinPath(program.folder(), "package.json");
    // npm reports a manifest that it cannot read.
    ParseJson(path, ReadFile(path).value_or(""), [&](Json manifest) {
      line = manifest["scripts"][name].text();
      return absl::OkStatus();
    }).IgnoreError();
  }
  return RE2::PartialMatch(line, kCommand);
}

}  // namespace

constexpr HarnessType kVitest = {"vitest", "a run of `vitest bench`", IsVitest, MakeHarness<Vitest>,
                                 true};

}  // namespace noworse
