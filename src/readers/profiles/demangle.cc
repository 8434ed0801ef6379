#include "readers/profiles/demangle.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "base/text.h"

namespace noworse {
namespace {

// A back-reference ("S3_", "T_") repeats text that may itself repeat text, so a short name can
// stand for a terabyte. The runtime's demangler cannot be stopped, so this bounds it beforehand.
bool MayExpandTooFar(std::string_view name) {
  constexpr double kMostBytes = 1 << 27;
  constexpr size_t kLongestIndex = 3;
  std::vector<std::string_view> references;
  auto bytes = static_cast<double>(name.size());
  for (size_t i = 0; i < name.size(); ++i) {
    const std::string_view next = name.substr(i, kLongestIndex + 2);
    if (next.starts_with("Dp") || next.starts_with("sp")) bytes *= 2;
    if (next[0] != 'S' && next[0] != 'T') continue;
    const size_t end = next.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (end != std::string_view::npos && next[end] == '_')
      references.push_back(next.substr(0, end));
  }
  std::ranges::sort(references);
  for (auto first = references.begin(); first != references.end();) {
    const auto last = std::upper_bound(first, references.end(), *first);
    bytes *= static_cast<double>(1 + (last - first));
    first = last;
  }
  return bytes > kMostBytes;
}

std::optional<std::string> DemangleItanium(std::string_view name) {
  if (MayExpandTooFar(name)) return std::nullopt;
  int status = 0;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(std::string(name).c_str(), nullptr, nullptr, &status), &std::free);
  if (text == nullptr) return std::nullopt;
  return text.get();
}

std::string_view WithoutParameterList(std::string_view function) {
  std::string_view rest = function;
  while (ConsumeSuffix(rest, " const") || ConsumeSuffix(rest, " volatile") ||
         ConsumeSuffix(rest, " &&") || ConsumeSuffix(rest, " &")) {
  }
  if (!rest.ends_with(')')) return function;
  int depth = 0;
  for (size_t i = rest.size(); i-- > 0;) {
    depth += int{rest[i] == ')'} - int{rest[i] == '('};
    if (depth == 0) return rest.substr(0, i);
  }
  return function;
}

// Only the instances of a template are mangled with their return type.
std::string_view WithoutReturnType(std::string_view function) {
  if (!function.ends_with('>') || Contains(function, "thunk to ")) return function;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < function.size(); ++i) {
    const char c = function[i];
    if (depth == 0 && function.substr(i).starts_with("operator")) break;
    depth += int{c == '<' || c == '(' || c == '{'} - int{c == '>' || c == ')' || c == '}'};
    if (c == ' ' && depth == 0 && !function.substr(i).starts_with(" const::")) start = i + 1;
  }
  return function.substr(start);
}

}  // namespace

std::string Demangler::Demangle(std::string_view name) {
  std::string_view mangled = name.substr(0, name.find('@'));
  const std::string_view version = name.substr(mangled.size());  // "@plt", "@@GLIBCXX_3.4".
  if (mangled.starts_with("__")) mangled.remove_prefix(1);       // macOS adds an underscore.
  const bool itanium = mangled.starts_with("_Z");
  if (bytes_left_ == 0 || !(itanium || mangled.starts_with("_R"))) return std::string(name);

  const std::optional<std::string> text =
      itanium ? DemangleItanium(mangled) : DemangleRust(mangled);
  if (!text) return std::string(name);
  Charge(text->size());
  if (!itanium || parameters_ == Parameters::kKeep) return Cat(*text, version);
  return Cat(WithoutReturnType(WithoutParameterList(*text)), version);
}

}  // namespace noworse
