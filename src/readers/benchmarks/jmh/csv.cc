// JMH's -rf csv and -rf scsv.

#include "readers/benchmarks/csv_report.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/jmh/scores.h"

namespace noworse {
namespace jmh_csv {
namespace {

constexpr std::string_view kHeadings[] = {"benchmark", "mode", "score", "unit", "samples"};
constexpr std::string_view kNumberHeadings[] = {"score"};

absl::Status ReadRow(const CsvRow& row, Results& results) {
  const std::string parameters = jmh::Parameters(row.CellsUnder("param:_"));
  ASSIGN_OR_RETURN(const double score, row.Number("score"));
  const std::string threads = FormatExact(row.Number("threads").value_or(1));
  return jmh::AddScore(row.Text("benchmark"),
                       jmh::Variant(Lower(row.Text("mode")), parameters, threads), score,
                       row.Text("unit"), row.at(), results);
}

}  // namespace
}  // namespace jmh_csv

bool IsJmhCsv(std::string_view head) { return HasCsvHeader(head, jmh_csv::kHeadings); }

absl::StatusOr<Run> ReadJmhCsv(Input& input, const ReadOptions& options) {
  Results results(input.path());
  const CsvFormat format = {
      .headings = jmh_csv::kHeadings,
      .number_headings = jmh_csv::kNumberHeadings,
      .on_row = [&](const CsvRow& row) { return jmh_csv::ReadRow(row, results); }};
  RETURN_IF_ERROR(ReadCsvReport(input, options, format));
  return std::move(results).Finish();
}

}  // namespace noworse
