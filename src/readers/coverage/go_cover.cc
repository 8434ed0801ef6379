// The profile of `go test -coverprofile`.

#include <array>

#include "io/lines.h"
#include "model/coverage.h"
#include "readers/coverage/formats.h"

namespace noworse {
namespace go_cover {
namespace {

bool IsMode(std::string_view line) {
  line = Trim(line);
  return line == "mode: set" || line == "mode: count" || line == "mode: atomic";
}

// "12.30,15.2 3 1": where it starts and ends, its statements, and how often it ran.
std::optional<StatementBlock> ParseBlock(std::string_view text) {
  constexpr std::string_view kAfter = ".,.   ";
  std::array<uint32_t, kAfter.size()> numbers = {};
  for (size_t i = 0; i < numbers.size(); ++i) {
    const std::optional<uint64_t> number = ParseUnsigned(ConsumeUntil(text, kAfter[i]));
    if (!number) return std::nullopt;
    numbers[i] = std::min<uint64_t>(*number, UINT32_MAX);
  }
  const auto [line, column, last_line, last_column, statements, hits] = numbers;
  if (!text.empty()) return std::nullopt;
  const uint64_t key = (uint64_t{column} << 44) ^ (uint64_t{last_line} << 20) ^ last_column;
  // Under a //line directive, a block can end before it starts.
  return StatementBlock{line, std::max(line, last_line), key, statements, hits > 0};
}

}  // namespace
}  // namespace go_cover

bool IsGoCover(std::string_view head) {
  head = TrimLeft(head);
  return go_cover::IsMode(ConsumeUntil(head, '\n'));
}

absl::StatusOr<Run> ReadGoCover(Input& input, const ReadOptions& /*options*/) {
  CoverageBuilder builder(input.path());
  LineReader lines(input);
  std::string name;
  FileCoverage file;
  for (std::string_view line; !builder.IsPastLimit(file.blocks.size()) && lines.Next(line);) {
    line = Trim(line);
    if (line.empty() || go_cover::IsMode(line)) continue;
    const size_t colon = line.rfind(':');
    const std::optional<StatementBlock> block = go_cover::ParseBlock(line.substr(colon + 1));
    if (!block || colon == 0 || colon == std::string_view::npos)
      return lines.Fail("expected a block such as a.go:12.30,15.2 3 1, found %s", Quoted(line));
    if (line.substr(0, colon) != name && !name.empty())
      builder.Add({name}, std::exchange(file, {}));
    name = line.substr(0, colon);
    file.blocks.push_back(*block);
  }
  RETURN_IF_ERROR(lines.status());
  if (!name.empty()) builder.Add({name}, std::move(file));
  return std::move(builder).Finish();
}

}  // namespace noworse
