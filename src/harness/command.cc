// Any other program. It is one benchmark, which lasts from its start to its end.

#include "harness/harness.h"

namespace noworse {
namespace {

class PlainCommand final : public Harness {
 public:
  using Harness::Harness;

  Traits TraitsOf(std::string_view /*name*/) const override { return {.may_collide = true}; }

  std::optional<Job> List() const override { return std::nullopt; }
  std::vector<std::string> NamesIn(std::string_view /*listing*/) const override { return {}; }

  Invocation Invoke(std::span<const std::string> /*names*/, Length /*length*/,
                    const std::string& /*scratch*/) const override {
    return {program_.With({})};
  }
};

}  // namespace

constexpr HarnessType kPlainCommand = {"command", "a command", nullptr, MakeHarness<PlainCommand>};

}  // namespace noworse
