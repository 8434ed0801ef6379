#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "model/run_builder.h"

// Makes a run of a linter's findings. A row is one of its rules in one source file.
namespace noworse {

// The message without its numbers, which often are those of lines.
std::string GistOf(std::string_view message);

inline constexpr std::string_view kFindings = "findings";
// The rule of a finding that says that the linter could not check a file.
inline constexpr std::string_view kToolError = "(tool error)";

// Whether a finding says that the linter could not parse or check its file.
bool StopsLinter(std::string_view rule, std::string_view message);

class FindingsBuilder {
 public:
  explicit FindingsBuilder(std::string_view path) : path_(path), builder_(path) {}

  // `rule` and `file` may be empty. Only the start of the message's first line is kept.
  void Add(std::string_view rule, std::string_view file, uint32_t line, uint32_t column,
           std::string_view message, uint32_t last_line = 0);

  // For a finding that has been read before.
  void Add(const Identity& row, Occurrence occurrence);
  // What is added from here on may repeat what came before, as two shards or two translation units
  // do, and then counts once.
  void StartPass() { ++pass_; }

  bool full() const { return builder_.full() || count_ > limits::kFindings; }

  // With no findings, the run has its column and no row.
  absl::StatusOr<Run> Finish() &&;

 private:
  struct Reported {
    Occurrence occurrence;
    size_t pass = 0;

    auto operator<=>(const Reported&) const = default;
  };

  static std::vector<Occurrence> WithoutRepeatedPasses(std::vector<Reported> all);

  std::string path_;
  RunBuilder builder_;
  std::vector<std::vector<Reported>> rows_;
  size_t pass_ = 0;
  size_t count_ = 0;
};

}  // namespace noworse
