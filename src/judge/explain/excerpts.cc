#include "judge/explain/excerpts.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/utf8.h"
#include "io/files.h"

namespace noworse {
namespace {

class ExcerptBuilder {
 public:
  explicit ExcerptBuilder(const SourceFiles& files) : files_(files) {}

  // Takes the lines, and a few on each side. The excerpt names the file as `name`.
  void Add(const std::string& file, const std::string& name, uint32_t first, uint32_t last) {
    constexpr uint32_t kContext = 2;
    const size_t end = std::min(size_t{last} + kContext, files_.lines(file).size());
    for (uint32_t line = std::max(first, kContext + 1) - kContext; line <= end; ++line) {
      const auto [entry, is_new] = lines_[name].try_emplace(line);
      if (!is_new) continue;
      entry->second = {line, TextOfLine(files_, file, line), files_.touches(file, line, line)};
      ++size_;
    }
  }

  void AddCost(const std::string& file, uint32_t line, double baseline, double current) {
    if (line == 0 || line > files_.lines(file).size()) return;
    Add(file, file, line, line);
    SourceLine& taken = lines_[file][line];
    taken.baseline = taken.baseline.value_or(0) + baseline;
    taken.current = taken.current.value_or(0) + current;
  }

  size_t size() const { return size_; }

  std::vector<Excerpt> Finish() && {
    std::vector<Excerpt> excerpts;
    for (auto& [file, lines] : lines_) {
      Excerpt& excerpt = excerpts.emplace_back(Excerpt{file});
      for (auto& [number, line] : lines) excerpt.lines.push_back(std::move(line));
    }
    return excerpts;
  }

 private:
  const SourceFiles& files_;
  std::map<std::string, std::map<uint32_t, SourceLine>> lines_;
  size_t size_ = 0;
};

}  // namespace

std::string TextOfLine(const SourceFiles& files, const std::string& file, uint32_t line) {
  constexpr size_t kLongestLine = 200;
  const std::span<const std::string> lines = files.lines(file);
  if (line == 0 || line > lines.size()) return "";
  const std::string_view start = Utf8Prefix(lines[line - 1], kLongestLine);
  return Cat(start, start.size() < lines[line - 1].size() ? "…" : "");
}

std::vector<Excerpt> ExcerptsOf(std::span<const Charge> charges, const SourceFiles& files) {
  constexpr size_t kMostCostedLines = 60;
  ExcerptBuilder builder(files);
  for (const Charge& charge : charges) {
    const std::vector<LineCost>& lines = charge.function->lines;
    const std::vector<double> before = BaselineOfLines(charge, files);
    std::vector<std::pair<double, size_t>> by_size;
    by_size.reserve(lines.size());
    for (size_t i = 0; i < lines.size(); ++i)
      by_size.emplace_back(-std::abs(lines[i].cost - before[i]), i);
    std::ranges::sort(by_size);
    by_size.resize(std::min(by_size.size(), kMostCostedLines));
    for (const auto& [size, i] : by_size) {
      if (const std::string file = files.locate(lines[i].file); !file.empty())
        builder.AddCost(file, lines[i].line, before[i], lines[i].cost);
    }
  }
  return std::move(builder).Finish();
}

std::vector<Excerpt> ExcerptsOf(std::span<const Location> locations, const std::string& root,
                                const SourceFiles& files, size_t most_lines) {
  ExcerptBuilder builder(files);
  for (const Location& each : locations) {
    if (builder.size() >= most_lines) break;
    const size_t last =
        std::min<size_t>(std::max(each.line, each.last_line), each.line + most_lines);
    if (each.line > 0)
      builder.Add(JoinPath(root, each.file), each.file, each.line, static_cast<uint32_t>(last));
  }
  return std::move(builder).Finish();
}

}  // namespace noworse
