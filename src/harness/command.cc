// Any other program. It is one benchmark, which lasts from its start to its end, unless it prints
// the results of benchmarks of its own.

#include "harness/harness.h"

namespace noworse {
namespace {

class PlainCommand final : public Harness {
 public:
  using Harness::Harness;

  Traits TraitsOf(std::string_view /*name*/) const override {
    return {.heap = Traits::Heap::kMalloc, .sets_own_length = true, .may_collide = true};
  }
  absl::StatusOr<std::vector<std::string>> List(const Runner& /*run*/,
                                                const std::string& /*home*/) override {
    return std::vector<std::string>();
  }
  Invocation Invoke(std::span<const std::string> /*names*/, const Request& /*request*/,
                    const std::string& /*scratch*/) const override {
    return {program_.With({})};
  }
};

class PrintingCommand final : public Harness {
 public:
  PrintingCommand(Program program, const Run& printed)
      : Harness(std::move(program)), format_(printed.format) {
    for (RowId row = 0; row < printed.rows.size(); ++row)
      names_.push_back(Describe(printed.rows[row]));
  }

  Traits TraitsOf(std::string_view /*name*/) const override {
    return {.loop = Traits::Loop::kHidden,
            .clocks = Traits::Clocks::kUnknown,
            .batch = "all",
            .sets_own_length = true,
            .why_uncountable = "is run by a harness that noworse can only read",
            .may_collide = true};
  }
  absl::StatusOr<std::vector<std::string>> List(const Runner& /*run*/,
                                                const std::string& /*home*/) override {
    return names_;
  }
  Invocation Invoke(std::span<const std::string> /*names*/, const Request& /*request*/,
                    const std::string& /*scratch*/) const override {
    return {program_.With({}), format_};
  }
  RowId RowOf(const Run& results, std::string_view name) const override {
    return RowDescribedAs(results, name);
  }

 private:
  std::string format_;
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Harness> HarnessOfResults(Program program, const Run& printed) {
  return std::make_unique<PrintingCommand>(std::move(program), printed);
}

constexpr HarnessType kPlainCommand = {"command", "a command", nullptr, MakeHarness<PlainCommand>};

}  // namespace noworse
