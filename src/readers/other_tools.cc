#include "readers/other_tools.h"

#include <re2/re2.h>

#include <span>

#include "base/text.h"
#include "io/lines.h"

namespace noworse {
namespace {

struct OtherOutput {
  std::string_view mark;  // Text that the file holds, which spares most files the expression.
  const char* line;       // An expression for a line that only this output has.
  std::string_view what;
  std::string_view remedy;
  bool misleads = false;  // Even with its columns named, it reads as something that it is not.
};

constexpr std::string_view kByJson = "write JSON, and read it with a source's `json:`";
constexpr std::string_view kTimeIt = "let noworse time the command, with a source's `measure`";

// These tools run for a set time, however slow the code is.
constexpr OtherOutput kOutputsOfHarnesses[] = {
    {"Method", R"(^\W*(Type\W+)?Method\b.*\bMean\b.*\b(Error|StdDev)\b)",
     "BenchmarkDotNet's summary", "run it with --exporters json"},
    {"err%", R"(\|\s*\w+/s\s*\|\s*err%)", "nanobench's table",
     "render its templates::json(), and read that with a source's `json:`"},
    {" hz ", R"(^\s*name\s+hz\s+min\s+max\b)", "Vitest's console output",
     "run `vitest bench --reporter=json --outputFile=FILE`, or in Vitest 4 `--outputJson FILE`"},
    {"(index)", R"(\(index\).*Task [Nn]ame)", "tinybench's table", kByJson},
    {"/iter", R"(^benchmark\s+(time/iter \(avg\)|time \(avg\)|avg \(min))",
     "the table of mitata or `deno bench`", kByJson},
    {"Name (time in ", R"(^Name \(time in \w+\))", "pytest-benchmark's table",
     "run pytest with --benchmark-json=FILE"},
    {"name,min,max,mean", R"(^name,min,max,mean,stddev,median,iqr,outliers)",
     "pytest-benchmark's CSV", "run pytest with --benchmark-json=FILE"},
    {"Mean +- std dev", R"(Mean \+- std dev: )", "pyperf's console output", "run it with -o FILE"},
    {"Time (", R"(^\s*Time \((mean ± σ|abs ≡)\))", "hyperfine's console output",
     "run it with --export-json FILE"},
    {"Relative", R"(Command\W+Mean.*\bRelative\b)", "hyperfine's table",
     "run it with --export-json FILE"},
    {"/op", R"(│\s+sec/op\s+│|│\s+sec/op\s+vs base|^name\s+(old )?time/op|^,sec/op,CI)",
     "benchstat's table", "give the output of `go test -bench` itself"},
    {" ns/op", R"(^\S+ *\t *\d+\t *[\d.]+ ns/op)", "Go's form of results without its names",
     "start each name with \"Benchmark\""},
    {"Time Old", R"(^Benchmark\s+Time\s+CPU\s+Time Old)", "the comparison of compare.py",
     "give Google Benchmark's own files"},
    {"http_req_duration", R"(http_req_duration\.+:|"metric":\s*"http_req_duration")",
     "k6's console output or its points", "run it with --summary-export FILE"},
    {"Requests/sec:", R"(^\s*Requests/sec:\s)", "the report of wrk or hey", kByJson},
    {"Requests per second:", R"(^Requests per second:.*\[#/sec\])", "ApacheBench's report",
     kByJson},
};

constexpr OtherOutput kOtherOutputs[] = {
    {"Command being timed:", R"(^\s*Command being timed:)", "the output of `time -v`", kTimeIt},
    {"real", R"(^real\s+\d+[m.,]\d.*\nuser\s)", "the output of `time`", kTimeIt},
    {"elapsed", R"(^[\d.]+user [\d.]+system \S+elapsed)", "the output of `time`", kTimeIt},
    {"# ninja log", R"(^# ninja log v\d)", "Ninja's log", kTimeIt},

    {"Stmts", R"(^\W*Name\W+Stmts\W+Miss\b)", "coverage.py's table", "run `coverage lcov`"},
    {"executed_lines", R"("executed_lines":)", "coverage.py's JSON", "run `coverage lcov`"},
    {"% Stmts", R"(^File\s*\|\s*% Stmts)", "Istanbul's table", "use its reporter `lcov`", true},
    {"Coverage summary", R"(^=+ Coverage summary)", "Istanbul's summary",
     "use its reporter `lcov`"},
    {"statementMap", R"("statementMap":)", "Istanbul's JSON", "use its reporter `lcov`"},
    {"pct", R"("total":\s*\{\s*"lines":\s*\{\s*"total")", "Istanbul's summary",
     "use its reporter `lcov`"},
    {"clover=", R"(<coverage .*clover=)", "Clover's XML", "write lcov or Cobertura"},
    {"Exec", R"(^File\s+Lines\s+Exec\s+Cover)", "gcovr's table", "run it with --cobertura FILE"},
    {"Missed Regions", R"(^Filename\s+Regions\s+Missed Regions)", "llvm-cov's table",
     "run `llvm-cov export -format=lcov`"},
    {"lines...", R"(^\s*lines\.+: )", "lcov's summary", "give its .info file"},
    {"|Rate", R"(^Filename\s*\|Rate\s+Num)", "lcov's table", "give its .info file"},
    {"statements", R"(^total:\s+\(statements\)|coverage: [\d.]+% of statements)",
     "Go's summary of coverage", "run `go test -coverprofile FILE`"},
    {"INSTRUCTION_MISSED", R"(^GROUP,PACKAGE,CLASS,)", "JaCoCo's CSV", "give its XML report"},

    {" problem", R"(^✖ \d+ problems? \()", "ESLint's console output", "run it with -f json"},
    {"--> ", R"(^\s*--> \S.*:\d+:\d+$)", "the long messages of Ruff, rustc or Clippy",
     "run it with --output-format sarif, or cargo with --message-format json"},
    {"-- SC", R"(\^-* ?\^?-* SC\d+)", "ShellCheck's console output", "run it with -f gcc"},
    {"title=", R"(^::(error|warning) .*\bfile=)", "a list of GitHub's annotations", "write SARIF"},
    {"generalDiagnostics", R"("generalDiagnostics":)", "Pyright's JSON",
     "run it without --outputjson"},
    {"noqa_row", R"("noqa_row":)", "Ruff's JSON", "run it with --output-format sarif"},
    {"message-id", R"("message-id":)", "Pylint's JSON", "run it with its default output"},
    {"messageId", R"("messageId":\s*"[CRWEFI]\d{4}")", "Pylint's JSON",
     "run it with its default output"},
    {"\"hint\"", R"("hint":.*"code":.*"severity":)", "mypy's JSON", "run it without --output json"},
    {"physical_line", R"("physical_line":)", "Flake8's JSON", "run it with its default output"},
    {"issue_severity", R"("issue_severity":)", "Bandit's JSON", "run it with -f sarif"},
    {"SEVERITY.HIGH", R"("SEVERITY\.HIGH":)", "Bandit's JSON", "run it with -f sarif"},
    {"check_id", R"("check_id":)", "Semgrep's JSON", "run it with --sarif"},
    {"endColumn", R"("endColumn":\s*\d+,\s*"level":)", "ShellCheck's JSON", "run it with -f gcc"},
    {"rubocop_version", R"("rubocop_version":)", "RuboCop's JSON", "run it with --format emacs"},
    {"invalidOptionWarnings", R"("invalidOptionWarnings":)", "Stylelint's JSON",
     "run it with -f unix"},
    {"\"severity\"", R"("code":\s*"(S[AT]?|U|QF)\d{4}",\s*"severity":)", "Staticcheck's JSON",
     "run it with -f sarif"},
    {"\"posn\"", R"("posn":)", "the JSON of `go vet`", "run it without -json"},
    {"diagnosticsNotPrinted", R"("diagnosticsNotPrinted":)", "Biome's JSON",
     "run it with --reporter=checkstyle"},
    {"check_name", R"("check_name":)", "a report for Code Climate or GitLab",
     "write SARIF or Checkstyle's XML"},
    {"file_errors", R"("file_errors":)", "PHPStan's JSON", "run it with --error-format=checkstyle"},
    {"<pmd", R"(<pmd\b)", "PMD's XML", "run it with -f sarif"},
    {"<BugCollection", R"(<BugCollection\b)", "SpotBugs' XML", "run it with -sarif"},
    {"<cppcheck", R"(<cppcheck version)", "Cppcheck's XML", "run it with --template=gcc"},

    {"gzip:", R"([\d.]+ kB │ gzip:)", "Vite's list of sizes",
     "give the files themselves, with `format: file-size`"},
    {"Done in", R"(^⚡ Done in \d)", "esbuild's list of sizes", "run it with --metafile=FILE"},
    {"0000", R"(^([0-9a-f]{8}){1,2} [TtDdBbRrWwVv] \S)", "nm's list without sizes", "run `nm -S`"},
};

absl::Status CheckIsNoneOf(std::span<const OtherOutput> outputs, std::string_view path,
                           std::string_view head, bool has_columns) {
  for (const OtherOutput& output : outputs) {
    if (!Contains(head, output.mark) || (has_columns && !output.misleads)) continue;
    re2::StringPiece found;
    const RE2 line(Cat("(?m)", output.line));
    if (!line.Match({head.data(), head.size()}, 0, head.size(), RE2::UNANCHORED, &found, 1))
      continue;
    const size_t start = head.find_first_not_of('\n', found.data() - head.data());
    return Error("%s:%d: this is %s, which noworse does not read; %s", path, LineAt(head, start),
                 output.what, output.remedy);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckIsOfNoOtherTool(std::string_view path, std::string_view head, bool has_columns) {
  head = head.substr(0, size_t{256} << 10);
  RETURN_IF_ERROR(CheckIsNoneOf(kOutputsOfHarnesses, path, head, has_columns));
  return CheckIsNoneOf(kOtherOutputs, path, head, has_columns);
}

absl::Status CheckIsOfNoOtherHarness(std::string_view path, std::string_view text) {
  return CheckIsNoneOf(kOutputsOfHarnesses, path, text, false);
}

}  // namespace noworse
