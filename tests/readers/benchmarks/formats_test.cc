// What holds for every benchmark format.

#include <algorithm>

#include "readers/benchmarks/reading.h"

namespace noworse::testing::benchmarks {
namespace {

struct Format {
  std::string_view file;  // Its stem is the format's name.
  std::string_view rows;

  std::string name() const { return std::string(file.substr(0, file.find('.'))); }
};

constexpr Format kFormats[] = {
    {"benchmarkdotnet-json.json",
     "Demo.Wrap.Fold(Width: 80) ShortRun: time=11.5ns bytes_per_op=48bytes\n"
     "Demo.Wrap.Scan: time=7ns\n"},
    {"bmf-json.json", "fold: time=88.5ns throughput=400ops/s\napp: file-size=2048bytes\n"},
    {"catch2-console.txt", "fold 80 (wrap/short): time=974.5ns\n"},
    {"catch2-xml.xml", "fold <80> (wrap/short): time=974.5ns\nscan (wrap): time=1500000ns\n"},
    {"criterion.txt",
     "fold: time=1250ns\nscan/a rather long name/1024: time=0.5ns bytes_per_second=2048bytes/s\n"},
    {"gab-custom-json.json", "start-up: time=1500000ns\nwarnings: value=12count\n"},
    {"gab-data-js.js", "fold (Rust): time=120ns\n"},
    {"gbench-console.txt",
     "BM_Copy/64: time=2000ns cpu_time=1500ns bytes_per_second=1572864bytes/s\n"
     "BM_Find: time=12ns cpu_time=11ns\n"},
    {"gbench-csv.csv",
     "BM_Copy/64: time=1500ns cpu_time=1250ns bytes_per_second=40000000bytes/s\n"
     "BM_Find<int, 2>: time=12ns cpu_time=11ns\n"},
    {"gbench-json.json",
     "BM_Copy/64: time=2000ns cpu_time=1500ns bytes_per_second=30000000bytes/s\n"
     "BM_Find: time=12ns cpu_time=11ns probes=3\n"},
    {"go-bench.txt",
     "Fold (example.com/wrap): time=13ns bytes_per_op=16bytes allocs_per_op=1\n"
     "Scan/n=8 (example.com/wrap): time=640ns bytes_per_second=25500000bytes/s\n"},
    {"go-json.jsonl", "Fold (a): time=12.5ns\nFold (b): time=70ns\n"},
    {"hyperfine-csv.csv",
     "cut -d, -f1 words: time=375000000ns cpu_time=375000000ns\n"
     "wc words: time=250000000ns cpu_time=125000000ns\n"},
    {"hyperfine-json.json", "gzip -1 words level=1: time=375000000ns cpu_time=375000000ns\n"},
    {"jmh-json.json",
     "demo.Wrap.fold mode=avgt width=80: time=2000ns bytes_per_op=24bytes\n"
     "demo.Wrap.fold mode=thrpt threads=4: throughput=1500ops/s\n"},
    {"libtest.txt",
     "fold (wrap): time=1250.5ns bytes_per_second=64000000bytes/s\n"
     "scan_long (wrap): time=2000000ns\n"},
    {"perf-stat.txt",
     "perf-stat sort words: task-clock=1250500000ns page-faults:u=4193 instructions=2000000000 "
     "time=1500000000ns user=1000000000ns sys=250000000ns cpu_time=1250000000ns\n"},
    {"perf-stat-csv.csv", "perf-stat: task-clock=1250500000ns page-faults:u=4193\n"},
    {"perf-stat-json.jsonl", "perf-stat: task-clock=1250500000ns page-faults:u=4193\n"},
    {"pytest-json.json",
     "test_fold[a::b] (tests/test_wrap.py::TestWrap): time=2000ns\n"
     "test_scan (tests/test_scan.py): time=250000000ns\n"},
};

void ExpectUnchangedBy(std::string (*save)(const std::string& text)) {
  for (const Format& format : kFormats) {
    EXPECT_EQ(RowsOf(save(Sample(format.file))), format.rows) << format.file;
  }
}

std::string InABuildLog(const std::string& text) {
  std::string build = "-- Configuring done (0.4s)\n";
  for (int step = 0; step < 400; ++step) {
    build += absl::StrFormat("[%3d%%] Building CXX object src/part%d.cc.o\n", step / 4, step);
  }
  return Cat(build, "{\"level\": \"info\", \"msg\": \"linked\"}\n", text,
             "make: Leaving directory 'build'\nPost job cleanup.\n");
}

TEST(BenchmarkFormatsTest, AreToldByContentAndRead) {
  for (const Format& format : kFormats) {
    const std::string text = Sample(format.file);
    EXPECT_EQ(FormatOf(text), format.name());
    EXPECT_EQ(RowsOf(text), format.rows);
    EXPECT_EQ(DoubtsOf(text), "") << format.file;
  }
}

TEST(BenchmarkFormatsTest, AreFoundInABuildLog) { ExpectUnchangedBy(InABuildLog); }

TEST(BenchmarkFormatsTest, AreFoundInAColouredLog) {
  ExpectUnchangedBy([](const std::string& text) {
    const std::string start = "\x1b[32m";
    return Cat(start, ReplaceAll(InABuildLog(text), "\n", Cat("\x1b[0m\n", start)), "\n");
  });
}

TEST(BenchmarkFormatsTest, MayBeSavedOnWindows) {
  ExpectUnchangedBy([](const std::string& text) {
    return Cat("\xEF\xBB\xBF", TrimRight(ReplaceAll(text, "\n", "\r\n")));
  });
}

TEST(BenchmarkFormatsTest, TakeAnAppendedReportAsMoreSamples) {
  ExpectUnchangedBy([](const std::string& text) { return text + text; });
}

TEST(BenchmarkFormatsTest, RefuseTwoToolsInOneFile) {
  const std::string mixed = Sample("go-bench.txt") + Sample("libtest.txt");
  EXPECT_EQ(RowsOf(mixed),
            "t:1: it holds results as both go-bench and libtest; write each to a file of its own, "
            "or pick one with --input-format");
  EXPECT_EQ(RowsOf(mixed, {.format = "libtest"}), RowsOf(Sample("libtest.txt")));
  EXPECT_EQ(FormatOf(Sample("hyperfine-json.json") + Sample("gbench-json.json")), "");
  EXPECT_EQ(FormatOf(Sample("gbench-console.txt") + Sample("go-bench.txt")), "");
  EXPECT_EQ(FormatOf(Sample("gbench-console.txt") + Sample("gbench-json.json")), "gbench-json");
  EXPECT_EQ(FormatOf(Sample("libtest.txt") + Sample("criterion.txt")), "criterion");
}

// The first sample of `part` that `whole` does not have for that metric, or nothing.
std::string InventedSample(const Run& part, const Run& whole) {
  for (const Column& column : part.columns) {
    for (RowId row = 0; row < part.rows.size(); ++row) {
      const RowId same = whole.rows.Find(part.rows[row]);
      const Column* known = whole.FindColumn(column.metric.name, same);
      for (const double sample : column.SamplesAt(row)) {
        if (known != nullptr && std::ranges::count(known->SamplesAt(same), sample) > 0) continue;
        return Cat(Describe(part.rows[row]), " ", column.metric.name, " ", FormatExact(sample));
      }
    }
  }
  return "";
}

TEST(BenchmarkFormatsTest, NeverMisreadAFileThatIsCutOffAtAnyByte) {
  for (const Format& format : kFormats) {
    const std::string text = Sample(format.file);
    const absl::StatusOr<noworse::Run> whole = ReadAsFile(text);
    ASSERT_TRUE(whole.ok()) << ErrorOf(whole);
    for (size_t size = 0; size < text.size(); ++size) {
      const auto part = ReadAsFile(text.substr(0, size), {.format = format.name()});
      if (!part.ok()) continue;
      EXPECT_EQ(InventedSample(*part, *whole), "") << format.file << " cut at " << size;
    }
  }
}

TEST(BenchmarkFormatsTest, RefuseADocumentThatLacksItsEnd) {
  for (const Format& format : kFormats) {
    if (!Contains(format.file, ".js") && !format.file.ends_with(".xml")) continue;
    const std::string text = Sample(format.file);
    EXPECT_THAT(RowsOf(text.substr(0, text.size() - 2)), ::testing::HasSubstr(" is cut off"));
  }
}

}  // namespace
}  // namespace noworse::testing::benchmarks
