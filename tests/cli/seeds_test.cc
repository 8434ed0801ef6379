// The whole gate on real kernel metrics and a real perf report, where those are present.

#include "support/project.h"

namespace noworse::testing {
namespace {

class RealFilesTest : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_SHARED();
    for (const std::string& path : FindFiles(SharedPath("seeds"), "*.txt")) {
      const std::string text = Contents(path);
      project_.Write(Contains(text, "# Samples") ? "perf.txt" : Cat("code/", FileNameOf(path)),
                     text);
    }
    project_.Do("accept");
  }

  void EditAll(const std::string& files, std::string_view sed) const {
    project_.Shell(Cat("sed -i -E '", sed, "' ", files));
  }
  std::string Baselines() const { return project_.Shell("cat baselines/*"); }

  const Project project_{R"(
sources:
  code: {files: code/*.txt, group_by: file}
  cpu: perf.txt
rules:
  - {id: simple, source: code, metric: complexity, max_regression: 10%}
  - {id: shares, source: cpu, max_regression: 2pt}
  - {id: hot, source: code, metric: complexity, where: cpu.total >= 1%, max_regression: 0}
  - {id: copy, source: cpu, metric: total, match: copy_user*, under: copy_page_to_iter, max: 30%}
)"};
};

TEST_F(RealFilesTest, PassAfterAccept) {
  const Report report = project_.Gate("check --all");
  EXPECT_EQ(Outcome(report), "pass");
  EXPECT_EQ(report.sources[0].series, 450U * 12);
  const auto under = std::ranges::find(report.findings, "copy", &Finding::rule);
  ASSERT_NE(under, report.findings.end());
  EXPECT_NEAR(*under->current, 25.68, 0.005);
}

TEST_F(RealFilesTest, NameTheFunctionThatGrew) {
  EditAll("code/*", "s/^io_connect : 2 : 20/io_connect : 2 : 22/");
  EXPECT_EQ(Outcome(project_.Gate()), "pass");
  EditAll("code/*", "s/^io_connect : 2 : 22/io_connect : 2 : 23/");
  EXPECT_EQ(Outcome(project_.Gate()), "fail: io_connect");
}

TEST_F(RealFilesTest, HoldHotCodeToAStricterRule) {
  EditAll("code/*", "s/^skb_release_data : 2 : 12/skb_release_data : 2 : 13/");
  const Report report = project_.Gate();
  EXPECT_EQ(Outcome(report), "fail: skb_release_data");
  EXPECT_EQ(report.findings[0].rule, "hot");
}

TEST_F(RealFilesTest, NameTheSymbolThatGotDearer) {
  EditAll("perf.txt", "s/4.40% +1.68%(.*skb_release_data)/9.40%     6.68%\\1/");
  EXPECT_EQ(Outcome(project_.Gate()), "fail: skb_release_data skb_release_data");
}

TEST_F(RealFilesTest, SuffixesAddressesAndOrderAreNoChange) {
  const std::string before = Baselines();
  EditAll("perf.txt", "s/\\.isra\\.[0-9]+/.isra.99/; s/0x([0-9a-f]{6})[0-9a-f]/0x\\1f/");
  project_.Shell("for file in code/*; do sort -r -o $file $file; done");
  const Report report = project_.Gate();
  EXPECT_EQ(Outcome(report), "pass");
  EXPECT_TRUE(report.findings.empty());
  project_.Do("accept");
  EXPECT_EQ(Baselines(), before);
}

TEST_F(RealFilesTest, ACutOffReportIsAnError) {
  project_.Shell("head -n 700 perf.txt > cut; mv cut perf.txt");
  EXPECT_HAS(Outcome(project_.Gate()), "error: perf.txt:");
}

}  // namespace
}  // namespace noworse::testing
