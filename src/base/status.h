#pragma once

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"

// Makes errors for the user, and passes them up the stack.
namespace noworse {

// An error for the user: its place, its cause and what to do, as "file:line: cause; remedy".
template <typename... Args>
absl::Status Error(const absl::FormatSpec<Args...>& format, const Args&... args) {
  return absl::InvalidArgumentError(absl::StrFormat(format, args...));
}

inline std::string Message(const absl::Status& status) { return std::string(status.message()); }

}  // namespace noworse

#define RETURN_IF_ERROR(expression)                             \
  do {                                                          \
    if (absl::Status returned = (expression); !returned.ok()) { \
      return returned;                                          \
    }                                                           \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): the target may be a declaration.
#define NOWORSE_PASTE_EXPANDED(a, b) a##b
#define NOWORSE_PASTE(a, b) NOWORSE_PASTE_EXPANDED(a, b)
#define NOWORSE_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                                \
  if (!result.ok()) return result.status();                  \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define ASSIGN_OR_RETURN(target, expression) \
  NOWORSE_ASSIGN_OR_RETURN(NOWORSE_PASTE(result_, __COUNTER__), target, expression)
