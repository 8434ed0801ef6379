// Laws 9 to 11: green means checked, doubt has a ceiling, and what git or an exit status can tell
// is not guessed. The projects here keep their baselines in a folder or on a branch, at random.

#include <absl/strings/str_format.h>

#include <array>
#include <string>
#include <string_view>

#include "laws/trial.h"

namespace noworse::laws {
namespace {

// A repository whose source has a command that copies code.c to the report.
void StartProject(Trial& trial, std::string_view rule, bool on_branch, int max_distance = 50) {
  trial.Write(
      "noworse.yaml",
      absl::StrFormat("baselines: {%s, max_distance: %d}\nsources: {m: {files: m.out, run: 'cp "
                      "code.c m.out; test ! -e broken.out'}}\nrules: [{%s}]\n",
                      on_branch ? "branch: records" : "dir: baselines", max_distance, rule));
  trial.Shell("git init -qb main; echo '*.out' > .gitignore");
}

void Land(Trial& trial, const std::string& code) {
  trial.Write("code.c", code);
  trial.Shell("git add .; git commit -q --allow-empty -m change");
  trial.Require(trial.Run("record --measure").status == 0, "the main branch was not recorded");
}

std::string Sized(size_t size) { return absl::StrFormat("name,size\napp,%d\n", size); }

// Five samples, which are at most `spread` times the least.
std::string Timed(double least, double spread, std::string_view cpu, Dice& dice) {
  std::string text = Cat("cpu: ", cpu, "\n");
  for (int i = 0; i < 5; ++i)
    text += absl::StrFormat("BenchmarkWork 100 %.1f ns/op\n", least * dice.Between(1, spread));
  return text;
}

TEST(LawTest, GreenMeansThatThisTreeWasJudged) {
  ForSeeds(10, [](Trial& trial) {
    Dice& dice = trial.dice;
    StartProject(trial, "max_regression: 0", dice.OneIn(2));
    Land(trial, Sized(100));
    trial.Shell("git add .; git commit -q --allow-empty -m baseline; git switch -qc topic");
    size_t size = 100;
    size_t measured = 100;  // 0 after a command that failed.
    for (int step = 0; step < 6; ++step) {
      const size_t action = dice.Below(5);
      if (action == 0) trial.Write("code.c", Sized(size = dice.Of({90U, 100U, 150U})));
      if (action == 1)
        trial.Shell(dice.Of({"git add .; git commit -q --allow-empty -m more", "echo >> README.md",
                             "touch code.c", "echo >> NOTES; git stash -qu; git stash pop -q"}));
      if (action >= 2) {
        const bool fails = action == 4;
        trial.Shell(fails ? "touch broken.out" : "rm -f broken.out");
        const bool is_skipped = action == 3 && measured == size;
        trial.Run(action == 3 ? "check --measure" : "measure");
        measured = is_skipped || !fails ? size : 0;
      }
      const Verdict right = measured != size ? Verdict::kError
                            : size > 100     ? Verdict::kFail
                                             : Verdict::kPass;
      const Report report =
          trial.Gate(dice.Of({"check", "check --base main", "check --settle --base main"}));
      trial.Require(report.verdict == right,
                    Cat("expected ", NameOf(right), ", found ", testing::Outcome(report)));
    }
  });
}

TEST(LawTest, DoubtHasACeiling) {
  ForSeeds(16, [](Trial& trial) {
    Dice& dice = trial.dice;
    const bool is_exact = dice.OneIn(4);
    const bool on_branch = !dice.OneIn(3);
    const bool is_far = on_branch && dice.OneIn(2);
    const bool is_other_cpu = !is_exact && dice.OneIn(3);
    const double spread = dice.Between(1.01, 1.8);
    const int records = dice.Of({1, 1, 4});
    StartProject(trial, "max_regression: 10%", on_branch, is_far ? 0 : 50);
    for (int i = 0; i < records; ++i)
      Land(trial, is_exact ? Sized(100) : Timed(100, spread, "Old", dice));
    trial.Shell("git add .; git commit -q --allow-empty -m unrecorded; git switch -qc topic");
    trial.Write("code.c", is_exact ? Sized(111)
                                   : Timed(100 * spread * (records == 1 ? 2 : 3), spread,
                                           is_other_cpu ? "New" : "Old", dice));
    trial.Run("measure");
    const Report stored = trial.Gate("check --base main");
    trial.Require(stored.verdict == (is_far || is_other_cpu ? Verdict::kError : Verdict::kFail),
                  testing::Outcome(stored));
    if (is_exact) return;
    const Report settled = trial.Gate(dice.Of({"check --settle --base main", "check --measure"}));
    trial.Require(settled.verdict == Verdict::kFail, Cat("by pairs: ", testing::Outcome(settled)));
  });
}

TEST(LawTest, AMeanThatTriplesIsNoPass) {
  ForSeeds(20, [](Trial& trial) {
    Dice& dice = trial.dice;
    const size_t period = 4 + dice.Below(20);
    const size_t count = period * (5 + dice.Below(10));
    std::array<std::string, 2> files;
    for (size_t i = 0; i < count; ++i) {
      const double time = dice.Between(100, 101);
      files[0] += absl::StrFormat("BenchmarkWork 1 %.1f ns/op\n", time);
      files[1] +=
          absl::StrFormat("BenchmarkWork 1 %.1f ns/op\n",
                          time * (i % period == 0 ? 2.0 * static_cast<double>(period) + 1 : 1));
    }
    trial.Write("old", files[0]);
    trial.Write("new", files[1]);
    const Report report = trial.Gate("diff old new --max-regression 10%");
    trial.Require(report.verdict == Verdict::kFail, testing::Outcome(report));
  });
}

}  // namespace
}  // namespace noworse::laws
