// Has an interpreter's harness count how often each line runs in one iteration.

#include "instrument/instrument.h"

namespace noworse {
namespace {

class LineInstrument final : public Instrument {
 public:
  std::string_view name() const override { return "lines"; }
  std::span<const std::string_view> metrics() const override { return {}; }
  bool TakesBatches(const Traits& /*traits*/) const override { return true; }

  absl::StatusOr<Observations> Observe(const Batch& batch,
                                       const Conditions& /*conditions*/) const override {
    ASSIGN_OR_RETURN(const Finished finished,
                     batch.Start({.extra = Request::Extra::kHotLines}, [&](Job& job) {
                       AddEnvironment(batch.traits().steady_environment, job);
                     }));
    return ForEachReport(batch, finished, [](const std::string& /*name*/, const Run& report) {
      return Observation{std::make_shared<const Run>(report)};
    });
  }
};

}  // namespace

const Instrument& LineCounter() {
  static const LineInstrument kInstrument;
  return kInstrument;
}

}  // namespace noworse
