// The sizes of symbols, from `nm -S`.

#include <algorithm>
#include <tuple>

#include "base/limits.h"
#include "model/units.h"
#include "readers/profiles/demangle.h"
#include "readers/tables/formats.h"
#include "readers/tables/tool_rows.h"

namespace noworse::tables {
namespace nm {
namespace {

struct Symbol {
  std::string member;
  std::string name;
  std::string size;  // As printed, since only the whole file tells the radix.
  std::string address;

  auto operator<=>(const Symbol&) const = default;
};

bool IsAddress(std::string_view word) {
  return (word.size() == 8 || word.size() == 16) && std::ranges::all_of(word, IsHexDigit);
}

// "[file:]address size type name[<tab>place]"
std::optional<Symbol> ParseSymbol(std::string_view line) {
  const std::string_view first = ConsumeWord(line);
  const std::string_view size = ConsumeWord(line);
  const std::string_view type = ConsumeWord(line);
  const size_t start = first.rfind(':') + 1;
  line = TrimLeft(line);
  const std::string_view name = TrimRight(ConsumeUntil(line, '\t'));
  if (!IsAddress(first.substr(start)) || !IsAddress(size) || type.size() != 1 || name.empty())
    return std::nullopt;
  return Symbol{std::string(first.substr(0, start > 0 ? start - 1 : 0)), std::string(name),
                std::string(size), std::string(first.substr(start))};
}

// Whether the line is of a symbol that is undefined or has no size.
bool IsSizeless(std::string_view line) {
  std::string_view word = ConsumeWord(line);
  if (word.ends_with(':') || IsAddress(word.substr(word.rfind(':') + 1))) word = ConsumeWord(line);
  return word.size() == 1 && !Trim(line).empty();
}

// Among a dozen addresses and sizes in base 16, some would have a letter.
int RadixOf(const std::vector<Symbol>& symbols, std::string_view path, RunBuilder& builder) {
  constexpr size_t kEnough = 12;
  const auto is_decimal = [](const Symbol& symbol) {
    return AllDigits(symbol.size) && AllDigits(symbol.address);
  };
  if (!std::ranges::all_of(symbols, is_decimal)) return 16;
  const int radix = symbols.size() >= kEnough ? 10 : 16;
  builder.Warn(absl::StrFormat(
      "%s: no number has a letter, so base %d is assumed; run nm without -t", path, radix));
  return radix;
}

// Aliases, which have one name and one address, count once. Other namesakes are numbered by size.
absl::StatusOr<Run> RunOf(std::vector<Symbol> symbols, std::string_view path, RunBuilder builder) {
  std::ranges::sort(symbols);
  symbols.erase(std::unique(symbols.begin(), symbols.end()), symbols.end());
  const ColumnId column = builder.AddColumn(MetricFor("size", kBytes, Kind::kCode));
  const int radix = RadixOf(symbols, path, builder);
  size_t ordinal = 0;
  for (size_t i = 0; i < symbols.size(); ++i) {
    const Symbol& symbol = symbols[i];
    const bool repeats =
        i > 0 && symbol.name == symbols[i - 1].name && symbol.member == symbols[i - 1].member;
    ordinal = repeats ? ordinal + 1 : 1;
    builder.Set(builder.AppendRow({symbol.name, symbol.member, WithOrdinal("", ordinal)}), column,
                static_cast<double>(ParseUnsigned(symbol.size, radix).value_or(0)));
  }
  return std::move(builder).Finish();
}

}  // namespace
}  // namespace nm

bool IsNm(std::string_view head) {
  for (head = TrimLeft(head); !head.empty(); head = TrimLeft(head)) {
    const std::string_view line = ConsumeUntil(head, '\n');
    if (nm::ParseSymbol(line)) return true;
    if (!nm::IsSizeless(line) && !line.ends_with(':') && !line.starts_with("nm: ")) break;
  }
  return false;
}

absl::StatusOr<Run> ReadNm(Input& input, const ReadOptions& /*options*/) {
  LineReader lines(input);
  Demangler demangler(Parameters::kKeep);
  std::vector<nm::Symbol> symbols;
  std::string member;
  for (std::string_view line; symbols.size() <= limits::kRows && lines.Next(line);) {
    line = Trim(line);
    if (std::optional<nm::Symbol> symbol = nm::ParseSymbol(line)) {
      symbol->name = demangler.Demangle(symbol->name);
      if (symbol->member.empty()) symbol->member = member;
      symbols.push_back(*std::move(symbol));
    } else if (ConsumeSuffix(line, ":")) {
      member = line;
    } else if (!line.empty() && !nm::IsSizeless(line) && !line.starts_with("nm: ")) {
      return lines.Fail("expected an address, a size, a type and a name, found %s", Quoted(line));
    }
  }
  RETURN_IF_ERROR(lines.status());
  RunBuilder builder(input.path());
  WarnIfUnended(input, lines, builder);
  return nm::RunOf(std::move(symbols), input.path(), std::move(builder));
}

}  // namespace noworse::tables
