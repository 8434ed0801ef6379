#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "model/pattern.h"

// Joins the names that different tools give to one function.
namespace noworse {

// A function's name without what tools disagree on: its return type, template arguments, parameter
// list, qualifiers, place and spacing. "int ns::Box<T>::operator ( ) (int) const" is
// "ns::Box::operator()".
std::string BareFunctionName(std::string_view name);

// Whether a pattern matches the symbol as a tool spells it, or its bare name.
bool MatchesSymbol(const Patterns& patterns, std::string_view name);

// Finds functions that another tool named. Where no bare name is equal, one that has further
// scopes in front will do, since some analysers leave out namespaces.
class FunctionIndex {
 public:
  void Add(std::string_view name, uint32_t id);
  std::span<const uint32_t> Find(std::string_view name) const;

 private:
  absl::flat_hash_map<std::string, std::vector<uint32_t>> whole_;
  absl::flat_hash_map<std::string, std::vector<uint32_t>> tails_;
};

}  // namespace noworse
