#include "io/job.h"

#include <fstream>

#include "base/text.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

Job ShellJob(const std::string& line) { return UsersJob({"sh", "-c", line}); }

// Waits until the process has ended, whether or not anyone has reaped it.
void AwaitDeath(const std::string& id) {
  for (std::string state = "R"; !state.empty() && state != "Z";) {
    std::string skipped;
    state.clear();
    std::ifstream(Cat("/proc/", Trim(id), "/stat")) >> skipped >> skipped >> state;
  }
}

TEST(JobTest, KeepsOnlyTheEndOfBothStreams) {
  Job job = ShellJob("head -c 3000000 /dev/zero; echo last >&2; exit 3");
  job.kept_bytes = 5;
  EXPECT_EQ(RunJob(job)->Complaint(), "exited with status 3:\nlast");
}

TEST(JobTest, StopsAProgramThatIgnoresSignalsAtItsDeadline) {
  Job job = ShellJob("trap '' TERM; exec sleep 6000 >/dev/null 2>&1");
  job.deadline = After(Seconds(0.05));
  EXPECT_TRUE(absl::IsDeadlineExceeded(RunJob(job).status()));
}

TEST(JobTest, LeavesNoChildUnlessItIsInAGroupThatLives) {
  AwaitDeath(RunJob(ShellJob("sleep 6000 & echo $!"))->out);
  std::unique_ptr<ProcessGroup> group = *ProcessGroup::Create();
  Job job = ShellJob("sleep 6000 & echo $!");
  job.group = group.get();
  const std::string child = RunJob(job)->out;
  EXPECT_EQ(RunJob(ShellJob(Cat("kill -0 ", child)))->status, 0);
  group.reset();
  AwaitDeath(child);
}

TEST(JobTest, EndsWithItsProgramThoughAChildFloodsTheOutput) {
  EXPECT_EQ(RunJob(ShellJob("yes & exit 4"))->status, 4);
}

TEST(JobTest, RunsOnTheCoreAndInTheFolderThatItIsGiven) {
  const Scratch scratch;
  Job job =
      UsersJob({"sh", "-c", "sed -n 's/^Cpus_allowed_list:\t//p' /proc/self/status; echo $PWD"},
               scratch.root());
  job.core = UsableCores().back();
  EXPECT_EQ(RunJob(job)->out,
            Cat(std::to_string(job.core), "\n", AbsolutePath(scratch.root()), "\n"));
  EXPECT_TRUE(absl::IsNotFound(RunJob(UsersJob({"no-such-program"})).status()));
}

}  // namespace
}  // namespace noworse::testing
