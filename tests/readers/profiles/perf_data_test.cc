#include <cstdlib>

#include "io/shell.h"
#include "readers/profiles/reading.h"
#include "support/encodings.h"

namespace noworse::testing::profiles {
namespace {

// A recording can only be read where it was made, so a script stands in for perf.
class PerfDataTest : public ::testing::Test {
 protected:
  void SetUp() override { setenv("PATH", scratch_.root().c_str(), 1); }
  void TearDown() override { setenv("PATH", path_.c_str(), 1); }

  void InstallPerf(std::string_view script) const {
    std::filesystem::permissions(scratch_.Write("perf", Cat("#!/bin/sh\n", script, "\n")),
                                 std::filesystem::perms::owner_all);
  }

 private:
  std::string path_ = GetEnvironment("PATH");
  Scratch scratch_;
};

TEST_F(PerfDataTest, ReadsTheFirstRecordedEventThroughPerfScript) {
  InstallPerf(R"sh(read -r recording <"$5"
echo "# event : name = cycles:u, , type = 0
# event : name = page-faults, , type = 1
app 7 5.1:          1 page-faults:      55ee0e762577 touch+0x35 (/bin/app)
app 7 5.2:        900    cycles:u:      55ee0e7622c8 $1_$recording+0x2e (/bin/app)")sh");
  EXPECT_EQ(FormatOf("PERFILE2\n"), "perf-data");
  EXPECT_EQ(SummaryOf(Gzipped("PERFILE2\n")), "script_PERFILE2=100");
  EXPECT_EQ(SummaryOf("PERFILE2\n", {.event = "page-faults"}), "touch=100");
}

TEST_F(PerfDataTest, PassesOnPerfsFailureEvenAfterSamples) {
  InstallPerf("echo 'app 7 5.1: 1 cycles: 55ee0e762577 f (/bin/app)'; echo bad record >&2; exit 3");
  EXPECT_EQ(SummaryOf("PERFILE2"), "t: perf exited with status 3: bad record");
}

TEST_F(PerfDataTest, SaysWhatToDoWithoutPerf) {
  EXPECT_EQ(SummaryOf("PERFILE2"),
            "t: only perf can read perf.data, and it is not on the PATH; install it, or give "
            "noworse the output of `perf script` from the machine that recorded");
  EXPECT_EQ(SummaryOf("a;b 1\n", {.format = "perf-data"}),
            "t:1: not a perf.data file; for perf's text, leave out --input-format");
}

}  // namespace
}  // namespace noworse::testing::profiles
