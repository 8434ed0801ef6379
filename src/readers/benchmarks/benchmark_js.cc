// What Benchmark.js prints for each cycle: "name x 1,234 ops/sec ±1.20% (90 runs sampled)".

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {

bool IsBenchmarkJs(std::string_view head) {
  return AnyLineWith(head, " ops/sec ", [](std::string_view line) {
    return Contains(line, " x ") && Contains(line, " sampled)");
  });
}

absl::StatusOr<Run> ReadBenchmarkJs(Input& input, const ReadOptions& /*options*/) {
  Results results(input.path());
  const Slot rate = results.SlotFor(MeasureOf(kThroughput, kOpsPerSecond));
  LineReader lines(input);
  for (std::string_view line; lines.Next(line);) {
    const size_t unit = line.rfind(" ops/sec");
    const size_t times = line.rfind(" x ", unit);
    if (unit != std::string_view::npos && times != std::string_view::npos) {
      const std::string_view name = Trim(line.substr(0, times));
      const std::optional<double> number =
          ParseLocalNumber(Trim(line.substr(times + 2, unit - times - 2)), DecimalMark::kPoint);
      if (!number || name.empty())
        return lines.Fail("expected a name and a rate such as 1,234 ops/sec, found %s",
                          Quoted(line));
      results.Add(results.NumberedRow({name}), rate, *number, lines);
    } else if (ConsumeSuffix(line, ": ") && !Trim(line).empty()) {
      results.Fail(results.NumberedRow({Trim(line)}), lines.place(), "threw an error");
    }
  }
  RETURN_IF_ERROR(lines.status());
  return std::move(results).Finish();
}

}  // namespace noworse
