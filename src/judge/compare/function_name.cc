#include "judge/compare/function_name.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace noworse {
namespace {

bool IsWordCharacter(char c) { return IsLetter(c) || IsDigit(c) || c == '_' || (c & 0x80) != 0; }

// Consumes from an opening bracket to its partner.
void SkipBrackets(std::string_view& text, char open, char close) {
  size_t depth = 0;
  do {
    if (text[0] == open) ++depth;
    if (text[0] == close) --depth;
    text.remove_prefix(1);
  } while (depth > 0 && !text.empty());
}

// Moves what follows the word "operator" to `bare`, up to the parameters.
void TakeOperator(std::string_view& text, std::string& bare) {
  text = TrimLeft(text);
  if (text.starts_with('(')) {
    SkipBrackets(text, '(', ')');
    bare += "()";
    return;
  }
  for (; !text.empty() && text[0] != '('; text.remove_prefix(1)) {
    if (!IsSpace(text[0])) bare += text[0];
  }
}

// Consumes spaces. What stood before them was a return type, if another word follows.
void SkipSpaces(std::string_view& text, std::string& bare) {
  text = TrimLeft(text);
  if (!text.empty() && IsWordCharacter(text[0]) && !bare.ends_with("::")) bare.clear();
}

// Runtimes add a tier and a place: "JS:*parse app.js:1:2", "py::parse:/app.py", "parse app.js".
std::string_view WithoutRuntimeDecoration(std::string_view name) {
  if (ConsumePrefix(name, "py::")) return name.substr(0, name.find(':'));
  bool has_tier = false;
  for (const std::string_view tier : {"JS:", "LazyCompile:", "Function:", "InterpretedFunction:"}) {
    if (has_tier || !name.starts_with(tier) || name.substr(tier.size()).starts_with(':')) continue;
    name.remove_prefix(std::min(name.find_first_not_of("*~^+", tier.size()), name.size()));
    has_tier = true;
  }
  static const RE2 kPlace(R"(\S*(\.([cm]?[jt]sx?|py|rb|php|lua)|:\d+))");
  const size_t space = name.rfind(' ');
  if (space == std::string_view::npos) return name;
  const std::string_view last = name.substr(space + 1);
  return has_tier || RE2::FullMatch({last.data(), last.size()}, kPlace) ? name.substr(0, space)
                                                                        : name;
}

// The name without its outermost scope; empty if it has none.
std::string_view WithoutOuterScope(std::string_view name) {
  const size_t colons = name.find("::");
  const size_t dot = name.find('.');
  if (colons == dot) return {};
  return name.substr(colons < dot ? colons + 2 : dot + 1);
}

}  // namespace

std::string BareFunctionName(std::string_view name) {
  name = WithoutRuntimeDecoration(name);
  std::string bare;
  while (!name.empty()) {
    if (ConsumePrefix(name, "(anonymous namespace)::") ||
        ConsumePrefix(name, "anonymous_namespace::"))
      continue;
    const char c = name[0];
    if (bare.ends_with("operator") && !IsWordCharacter(c)) {
      TakeOperator(name, bare);
      break;
    }
    if (c == '<') {
      SkipBrackets(name, '<', '>');
    } else if (c == '[' && !bare.empty() && IsWordCharacter(bare.back())) {
      SkipBrackets(name, '[', ']');
    } else if (c == '(' && !bare.empty() && !bare.ends_with('.')) {
      SkipBrackets(name, '(', ')');
      if (!name.starts_with("::")) break;
    } else if (IsSpace(c)) {
      SkipSpaces(name, bare);
    } else {
      bare += c;
      name.remove_prefix(1);
    }
  }
  return bare;
}

bool MatchesSymbol(const Patterns& patterns, std::string_view name) {
  return !patterns.empty() &&
         (MatchesAny(patterns, name) || MatchesAny(patterns, BareFunctionName(name)));
}

void FunctionIndex::Add(std::string_view name, uint32_t id) {
  const std::string bare = BareFunctionName(name);
  whole_[bare].push_back(id);
  constexpr int kMostScopes = 16;
  std::string_view tail = WithoutOuterScope(bare);
  for (int scopes = 0; !tail.empty() && scopes < kMostScopes;
       tail = WithoutOuterScope(tail), ++scopes) {
    tails_[std::string(tail)].push_back(id);
  }
}

std::span<const uint32_t> FunctionIndex::Find(std::string_view name) const {
  const std::string bare = BareFunctionName(name);
  if (const auto found = whole_.find(bare); found != whole_.end()) return found->second;
  if (const auto found = tails_.find(bare); found != tails_.end()) return found->second;
  // The other way round only for a name that keeps a scope: "Parser::read" is not the C "read".
  for (std::string_view tail = WithoutOuterScope(bare); !WithoutOuterScope(tail).empty();
       tail = WithoutOuterScope(tail)) {
    if (const auto found = whole_.find(std::string(tail)); found != whole_.end())
      return found->second;
  }
  return {};
}

}  // namespace noworse
