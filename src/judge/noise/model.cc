#include "judge/noise/model.h"

#include "judge/noise/history.h"
#include "judge/noise/pairs.h"
#include "judge/noise/shares.h"

namespace noworse {

void NoiseModel::HoldToNewestRecord(Item item, const Limit& limit, bool is_clear,
                                    Evidence& evidence) const {
  const Values newest = table_.At(item);
  if (!limit.IsCrossed(newest)) {
    evidence.doubt = Doubt::kInLineWithNewestRecord;
    return;
  }
  static_cast<Values&>(evidence) = newest;
  if (!is_clear && evidence.doubt == Doubt::kNone) evidence.doubt = Doubt::kNotClearOfNewestRecord;
}

std::unique_ptr<const NoiseModel> MakeNoiseModel(const MetricTable& table) {
  const bool paired = table.comparison().paired();
  if (table.is_profile() && !(paired && table.metric().noisy))
    return std::make_unique<ShareModel>(table);
  return paired ? MakePairModel(table) : MakeHistoryModel(table);
}

}  // namespace noworse
