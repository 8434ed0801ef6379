#include "judge/noise/model.h"

#include "judge/noise/history.h"
#include "judge/noise/pairs.h"
#include "judge/noise/shares.h"

namespace noworse {

std::unique_ptr<const NoiseModel> MakeNoiseModel(const MetricTable& table,
                                                 const Comparison* pairs) {
  const bool paired = table.comparison().paired();
  if (table.is_profile() && !(paired && table.metric().noisy))
    return std::make_unique<ShareModel>(table);
  return paired ? MakePairModel(table) : SettledByPairs(table, pairs, MakeHistoryModel(table));
}

}  // namespace noworse
