#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/limits.h"

// Turns the mangled C++ and Rust names of one file into those that its tool would have printed.
namespace noworse {

// Whether a C++ function is written with its parameters, as callgrind does, or without, as perf
// and pprof do.
enum class Parameters : uint8_t { kDrop, kKeep };

class Demangler {
 public:
  explicit Demangler(Parameters parameters) : parameters_(parameters) {}

  // Any other name comes back as it is. So does one built to expand without bound.
  std::string Demangle(std::string_view name);

  // How much more text it will write before it leaves all names as they are.
  size_t bytes_left() const { return bytes_left_; }
  void Charge(size_t bytes) { bytes_left_ -= std::min(bytes_left_, bytes); }

 private:
  Parameters parameters_;
  size_t bytes_left_ = 128 * limits::kMiB;
};

// A name in Rust's second mangling scheme, "_R…", without its crates' hashes.
std::optional<std::string> DemangleRust(std::string_view name);

// Decodes the escapes of Rust's first scheme: "$LT$a..B$GT$" is "<a::B>".
std::string UnescapeRust(std::string_view name);

}  // namespace noworse
