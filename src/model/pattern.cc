#include "model/pattern.h"

#include <re2/filtered_re2.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "base/text.h"
#include "model/glob.h"

namespace noworse {
namespace {

RE2::Options QuietRegexOptions() {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_never_capture(true);
  return options;
}

// Whether the name starts with the first literal, ends with the last and has the rest between.
bool HoldsInOrder(std::string_view name, std::span<const std::string> literals) {
  if (!ConsumePrefix(name, literals.front()) || !ConsumeSuffix(name, literals.back())) return false;
  for (const std::string& literal : literals.subspan(1, literals.size() - 2)) {
    const size_t at = name.find(literal);
    if (at == std::string_view::npos) return false;
    name.remove_prefix(at + literal.size());
  }
  return true;
}

// For an expression with a gap (.* or .+), the literals that every match holds, in lower case.
std::vector<std::string> LiteralsAroundGaps(const std::string& expression) {
  constexpr int kShortest = 2;
  constexpr size_t kMostAtoms = 32;
  if (!Contains(expression, ".*") && !Contains(expression, ".+")) return {};
  re2::FilteredRE2 filter(kShortest);
  int id = 0;
  if (filter.Add(expression, QuietRegexOptions(), &id) != RE2::NoError) return {};
  std::vector<std::string> atoms;
  filter.Compile(&atoms);
  if (atoms.size() > kMostAtoms) return {};
  std::vector<std::string> required;
  for (int left_out = 0; left_out < std::ssize(atoms); ++left_out) {
    std::vector<int> others(atoms.size());
    std::iota(others.begin(), others.end(), 0);
    std::erase(others, left_out);
    std::vector<int> possible;
    filter.AllPotentials(others, &possible);
    const bool is_ascii =
        std::ranges::all_of(atoms[left_out], [](char c) { return (c & 0x80) == 0; });
    if (possible.empty() && is_ascii) required.push_back(atoms[left_out]);
  }
  return required;
}

}  // namespace

// Finds the ids filed under each prefix of a name. With RE2::Set in its place, a thousand such
// globs over a million rows make the whole run 30% slower.
class PrefixTrie {
 public:
  void Add(std::string_view prefix, int id) {
    uint32_t node = 0;
    for (const char byte : prefix) {
      node = edges_.try_emplace(Edge(node, byte), ids_.size()).first->second;
      if (node == ids_.size()) ids_.emplace_back();
    }
    ids_[node].push_back(id);
  }

  void AppendMatches(std::string_view name, std::vector<int>& out) const {
    uint32_t node = 0;
    for (size_t depth = 0;; ++depth) {
      for (const int id : ids_[node]) out.push_back(id);
      if (depth == name.size()) return;
      const auto edge = edges_.find(Edge(node, name[depth]));
      if (edge == edges_.end()) return;
      node = edge->second;
    }
  }

 private:
  static uint64_t Edge(uint32_t node, char byte) {
    return uint64_t{node} << 8U | static_cast<unsigned char>(byte);
  }

  absl::flat_hash_map<uint64_t, uint32_t> edges_;
  std::vector<std::vector<int>> ids_{1};
};

// Finds the ids whose expressions may occur in a name: exactly those that do, or all of them when
// RE2 runs out of memory.
class ExpressionSet {
 public:
  void Add(const std::string& expression, int id) {
    if (set_.Add(expression, nullptr) < 0) usable_ = false;
    ids_.push_back(id);
  }

  void Compile() { usable_ = usable_ && !ids_.empty() && set_.Compile(); }

  // `out` starts empty.
  void Match(std::string_view name, std::vector<int>& out) const {
    RE2::Set::ErrorInfo error{RE2::Set::kNotCompiled};
    // Asking which expressions match allocates, so first ask whether any does.
    if (usable_ && set_.Match(name, nullptr, &error) && set_.Match(name, &out, &error)) {
      for (int& position : out) position = ids_[position];
    } else if (error.kind != RE2::Set::kNoError) {
      out = ids_;
    }
  }

 private:
  static RE2::Options Options() {
    RE2::Options options = QuietRegexOptions();
    options.set_max_mem(int64_t{64} << 20);
    return options;
  }

  RE2::Set set_{Options(), RE2::UNANCHORED};
  std::vector<int> ids_;
  bool usable_ = true;
};

// Absent from a pattern that is a plain name.
struct Pattern::Compiled {
  std::vector<std::string> literals;  // Of a glob: at least two. None for a regular expression.
  std::unique_ptr<const RE2> regex;   // Unless `*` is the only wildcard.
};

absl::StatusOr<Pattern> Pattern::Parse(std::string_view text) {
  if (text.empty()) return Error("the pattern is empty; write '*' to match every name");
  Pattern pattern;
  pattern.text_ = text;
  Compiled compiled;
  std::string expression;
  if (IsRegexText(text)) {
    expression = text.substr(1, text.size() - 2);
  } else {
    compiled.literals = GlobLiterals(text);
    if (compiled.literals.size() == 1) return pattern;
    if (Join(compiled.literals, "*") != text) expression = Cat("^", GlobAsRegex(text), "$");
  }
  if (!expression.empty()) {
    compiled.regex = std::make_unique<RE2>(expression, QuietRegexOptions());
    if (!compiled.regex->ok()) {
      const bool looks_around = Contains(text, "(?=") || Contains(text, "(?!") ||
                                Contains(text, "(?<=") || Contains(text, "(?<!");
      return Error("%s is not a valid pattern: %s%s", Quoted(text), Quoted(compiled.regex->error()),
                   looks_around ? "; RE2 has no look-around, so use \"exclude\"" : "");
    }
  }
  pattern.compiled_ = std::make_shared<const Compiled>(std::move(compiled));
  return pattern;
}

bool Pattern::Matches(std::string_view name) const {
  if (name == text_) return true;
  if (compiled_ == nullptr) return false;
  if (!compiled_->literals.empty() && !HoldsInOrder(name, compiled_->literals)) return false;
  return compiled_->regex == nullptr || RE2::PartialMatch(name, *compiled_->regex);
}

size_t Pattern::CompiledSize() const {
  return compiled_ != nullptr && compiled_->regex != nullptr ? compiled_->regex->ProgramSize() : 0;
}

absl::StatusOr<Patterns> ParsePatterns(std::string_view flag,
                                       const std::vector<std::string>& texts) {
  Patterns patterns;
  for (const std::string& text : texts) {
    absl::StatusOr<Pattern> pattern = Pattern::Parse(text);
    if (!pattern.ok()) return Error("%s: %s", flag, Message(pattern.status()));
    patterns.push_back(*std::move(pattern));
  }
  return patterns;
}

std::string ListPatterns(const Patterns& patterns) {
  std::vector<std::string> texts;
  for (const Pattern& pattern : patterns) texts.push_back(Quoted(pattern.text()));
  return Join(texts, ", ");
}

std::string LiteralPattern(std::string_view name) {
  const auto is_unfit = [](char c) {
    return static_cast<unsigned char>(c) < ' ' || c == '`' || c == '\x7f';
  };
  if (name.find_first_of("*?[\\") == std::string_view::npos && !IsRegexText(name) &&
      !name.empty() && std::ranges::none_of(name, is_unfit))
    return std::string(name);
  std::string text = "/^";
  for (const char c : name) {
    if (is_unfit(c)) {
      text += absl::StrFormat("\\x%02x", c);
    } else {
      text += Cat(Contains("\\.+*?()|[]{}^$", {&c, 1}) ? "\\" : "", std::string_view(&c, 1));
    }
  }
  return Cat(text, "$/");
}

bool MatchesAny(const Patterns& patterns, std::string_view name) {
  return std::ranges::any_of(patterns,
                             [&](const Pattern& pattern) { return pattern.Matches(name); });
}

// Equal patterns share an id. Each is filed under the literal that fewest others hold, and then
// confirmed. That keeps the automaton linear in size, where whole patterns such as *a*b* or /a.*b/
// would blow it up.
struct PatternIndex::Tables {
  Patterns distinct;
  std::vector<std::vector<int>> positions;             // By id.
  absl::flat_hash_map<std::string_view, int> by_text;  // Views into `distinct`.
  PrefixTrie by_prefix;
  ExpressionSet by_content;

  void FileAll() {
    std::vector<std::vector<std::string>> literals(distinct.size());
    absl::flat_hash_map<std::string_view, int> uses;
    for (size_t id = 0; id < distinct.size(); ++id) {
      const Pattern::Compiled* compiled = distinct[id].compiled_.get();
      if (compiled == nullptr) continue;
      literals[id] = compiled->literals.empty() ? LiteralsAroundGaps(compiled->regex->pattern())
                                                : compiled->literals;
      for (const std::string& literal : literals[id]) ++uses[literal];
    }
    const auto commonness = [&](const std::string& literal) {
      return std::tuple(literal.empty(), uses[literal], -std::ssize(literal));
    };
    for (int id = 0; id < std::ssize(distinct); ++id) {
      const Pattern::Compiled* compiled = distinct[id].compiled_.get();
      if (compiled == nullptr) continue;
      const auto rarest = std::ranges::min_element(literals[id], {}, commonness);
      if (literals[id].empty()) {
        by_content.Add(compiled->regex->pattern(), id);
      } else if (compiled->literals.empty()) {
        by_content.Add("(?i)" + RE2::QuoteMeta(*rarest), id);
      } else if (rarest == literals[id].begin()) {
        by_prefix.Add(*rarest, id);
      } else {
        by_content.Add(RE2::QuoteMeta(*rarest), id);
      }
    }
    by_content.Compile();
  }
};

PatternIndex::PatternIndex(std::span<const Pattern> patterns) {
  auto tables = std::make_unique<Tables>();
  tables->distinct.reserve(patterns.size());  // So that the views stay valid.
  for (int position = 0; const Pattern& pattern : patterns) {
    auto known = tables->by_text.find(pattern.text());
    if (known == tables->by_text.end()) {
      const int id = static_cast<int>(tables->distinct.size());
      known = tables->by_text.emplace(tables->distinct.emplace_back(pattern).text(), id).first;
      tables->positions.emplace_back();
    }
    tables->positions[known->second].push_back(position++);
  }
  tables->FileAll();
  tables_ = std::move(tables);
}

PatternIndex::~PatternIndex() = default;

void PatternIndex::Match(std::string_view name, std::vector<int>& hits) const {
  // `hits` holds ids until the last step, to spare a second vector.
  hits.clear();
  tables_->by_content.Match(name, hits);
  tables_->by_prefix.AppendMatches(name, hits);
  const auto spelled = tables_->by_text.find(name);
  const int spelled_id = spelled == tables_->by_text.end() ? -1 : spelled->second;
  std::erase_if(hits,
                [&](int id) { return id == spelled_id || !tables_->distinct[id].Matches(name); });
  if (spelled_id >= 0) hits.push_back(spelled_id);

  const size_t ids = hits.size();
  for (size_t i = 0; i < ids; ++i) {
    const std::vector<int>& positions = tables_->positions[hits[i]];
    hits[i] = positions.front();
    hits.insert(hits.end(), positions.begin() + 1, positions.end());
  }
}

}  // namespace noworse
