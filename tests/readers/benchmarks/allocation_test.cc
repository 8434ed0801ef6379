#include "readers/benchmarks/reading.h"

namespace noworse::testing::benchmarks {
namespace {

TEST(AllocationTest, AFractionOfAByteAnOperationIsNone) {
  const std::string texts[] = {
      R"([{"jmhVersion": "1.37", "benchmark": "f",
           "primaryMetric": {"score": 3, "scoreUnit": "ns/op"},
           "secondaryMetrics": {"gc.alloc.rate.norm": {"score": @, "scoreUnit": "B/op"}}}])",
      R"({"Benchmarks": [{"FullName": "f", "Statistics": {"Median": 3},
                          "Memory": {"BytesAllocatedPerOperation": @}}]})",
      R"([{"name": "f", "unit": "B/op", "value": @}])",
      "BenchmarkF-8 100 3 ns/op @ B/op\nPASS\n",
      "name,time_ns,bytes_per_op\nf,3,@\n",
      "name,score,unit\nf,@,B/op\n",
      "name,allocated\nf,@ B/op\n"};
  for (const std::string& text : texts) {
    for (const auto& [written, read] :
         {std::pair("0.00004", "=0bytes"), {"0.7", "=0bytes"}, {"1.5", "=1.5bytes"}}) {
      EXPECT_THAT(RowsOf(ReplaceAll(text, "@", written)), ::testing::HasSubstr(read)) << text;
    }
  }
  EXPECT_EQ(RowsOf("name,time (ns/op)\nf,0.3\n"), "f: time=0.3ns\n");
}

}  // namespace
}  // namespace noworse::testing::benchmarks
