#include "model/symbol_name.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace noworse {
namespace {

int NestingOf(char c) {
  if (c == '<' || c == '(' || c == '{') return 1;
  return c == '>' || c == ')' || c == '}' ? -1 : 0;
}

// Only a template's symbol has a return type: "void ns::Sort<int>(int*)".
std::string_view WithoutReturnType(std::string_view name) {
  const size_t end = std::min(name.find("operator"), name.size());
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < end; ++at) {
    const char c = name[at];
    if (depth == 0 && c == '(' && at > 0 && name[at - 1] == '>') return name.substr(start);
    depth += NestingOf(c);
    if (depth != 0 || c != ' ') continue;
    if (name.substr(0, at).ends_with(" to") || name.substr(0, at).ends_with(" for")) return name;
    start = at + 1;
  }
  const bool is_template =
      end < name.size() ? Contains(name.substr(end), ">(") : name.ends_with('>');
  return is_template && start < name.size() && name[start] != '<' ? name.substr(start) : name;
}

// A name with unbalanced brackets, as in operator<, stays whole.
std::string Elided(std::string_view name, char open, char close) {
  constexpr size_t kLongestWhole = 40;
  if (name.size() <= kLongestWhole) return std::string(name);
  std::string brief;
  size_t depth = 0;
  for (size_t at = 0; at < name.size(); ++at) {
    // In "<T as Trait>::f" and "pkg.(*T).f", the brackets belong to no name.
    const bool follows_name = !brief.empty() && !Contains(":. ", {&brief.back(), 1}) &&
                              !name.substr(at + 1).starts_with(close);
    if (depth == 0) brief += name[at];
    if (name[at] == open && (depth > 0 || follows_name)) ++depth;
    if (name[at] != close || depth == 0) continue;
    if (--depth == 0) brief.append("…").push_back(close);
  }
  return depth == 0 ? brief : std::string(name);
}

}  // namespace

std::string PlainSymbol(std::string_view name) {
  std::string plain;
  for (size_t tag = name.find("[abi:"); tag != std::string_view::npos; tag = name.find("[abi:")) {
    plain += name.substr(0, tag);
    name.remove_prefix(tag);
    ConsumeUntil(name, ']');
  }
  plain += name;
  return std::string(WithoutReturnType(plain));
}

std::string BriefName(std::string_view name) { return Elided(Elided(name, '<', '>'), '(', ')'); }

bool IsEntryFrame(std::string_view name) {
  static constexpr std::array<std::string_view, 10> kFrames = {
      "_start",  "(below main)", "start_thread",  "clone",        "clone3",
      "__clone", "__clone3",     "__GI___clone3", "runtime.main", "runtime.goexit"};
  return name.starts_with("__libc_start_") || std::ranges::count(kFrames, name) > 0;
}

std::span<const std::string> WithoutEntryFrames(std::span<const std::string> path) {
  while (path.size() > 1 && IsEntryFrame(path[0])) path = path.subspan(1);
  return path;
}

}  // namespace noworse
