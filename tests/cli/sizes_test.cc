// The gate on the sizes of files and symbols.

#include "support/project.h"

namespace noworse::testing {
namespace {

TEST(FileSizeTest, FilesPairAcrossHashesAndANewOneCountsTowardsTheTotal) {
  const Project project(
      "version: 1\nsources: {web: {files: 'dist/**/*.js', format: file-size}}\ninclude: [{pack: "
      "bundle-size}]\n");
  project.Write("dist/app-A1B2C3D4.js", std::string(10'000, 'a'));
  project.Write("dist/empty.js", "");
  project.Do("accept");
  project.Shell("mv dist/app-A1B2C3D4.js dist/app-Z9Y8X7W6.js");
  EXPECT_EQ(Outcome(project.Gate()), "pass");
  project.Write("dist/lib/new.js", std::string(2000, 'b'));
  EXPECT_EQ(FindingFor("sum(*)", project.Gate()).causes.at(0).name, "dist/lib/new.js");
  project.Write("dist/app-Z9Y8X7W6.js", std::string(12'000, 'a'));
  EXPECT_EQ(Outcome(project.Gate()), "fail: dist/app-Z9Y8X7W6.js sum(*)");
}

TEST(FileSizeTest, ASmallLibraryHasASmallFloorAndKeepsToItsBudget) {
  const Project project("sources: {lib: size.json}\ninclude: [{pack: bundle-size}]\n");
  const auto with = [&](int size, int budget) {
    project.Write("size.json",
                  absl::StrFormat(R"([{"name": "lib", "passed": %s, "size": %d, "sizeLimit": %d}])",
                                  size <= budget ? "true" : "false", size, budget));
  };
  with(454, 460);
  project.Do("accept");
  with(500, 2000);
  EXPECT_EQ(Outcome(project.Gate()), "pass");
  with(1373, 2000);
  EXPECT_EQ(Outcome(project.Gate()), "fail: lib sum(*)");
  with(461, 460);
  EXPECT_EQ(FindingFor("lib", project.Gate()).rule, "bundle-budget");
}

TEST(FileSizeTest, GzipIsWhatGzipGives) {
  const Project project;
  project.Shell("mkdir old new; seq 1 > old/a; seq 2000 > new/a");
  const Finding finding = FindingFor(
      "a", project.Gate("diff old new --input-format file-size --metric gzip --max-regression 1%"));
  EXPECT_EQ(finding.current, std::stod(project.Shell("gzip -9n < new/a | wc -c")));
}

TEST(SymbolSizeTest, InitGatesTheSumAndAFailureNamesWhatGrew) {
  const Project project;
  project.Write("symbols.txt", "00001000 00002000 T parse\n00003000 00000010 T main\n");
  project.Do("init");
  project.Do("accept");
  project.Write("symbols.txt",
                "00001000 00002000 T parse\n00003000 0000001a T main\n00005000 00000800 r table\n");
  EXPECT_EQ(FindingFor("sum(*)", project.Gate()).causes.at(0).name, "table");
}

}  // namespace
}  // namespace noworse::testing
