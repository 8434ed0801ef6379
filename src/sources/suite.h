#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "sources/batch.h"
#include "sources/observed.h"
#include "sources/options.h"

// Puts a harness and the instruments together: the benchmarks of one program.
namespace noworse {

class Suite {
 public:
  // Lists the benchmarks that are wanted. The program may have none of those, but must have some.
  // If it is the baseline of another suite, that `leads`, and decides what a shard has.
  static absl::StatusOr<Suite> Open(const Source& source, const Program& program,
                                    const MeasureOptions& options, const Suite* leads = nullptr);

  const HarnessType& type() const { return *type_; }
  const std::string& line() const { return line_; }
  bool has_all() const { return has_all_; }  // No benchmark of the program was unwanted.
  const Share& share() const { return share_; }
  // Whether several of its processes may run at once.
  bool may_overlap() const { return may_overlap_; }
  std::vector<Observed>& benchmarks() { return benchmarks_; }
  const std::vector<Observed>& benchmarks() const { return benchmarks_; }

  // The names are of one batch. It keeps nothing, and may be called from several threads.
  Observations Observe(const Instrument& instrument, std::span<const std::string> names,
                       const Conditions& conditions) const;

  // The first failure, if there are benchmarks and all have failed.
  absl::Status CheckAnyResult() const;

 private:
  absl::StatusOr<std::vector<std::string>> List(const Source& source, const Program& program,
                                                const MeasureOptions& options);
  void Deal(const Source& source, const Shard& shard);
  void Follow(const Suite& leads);

  const HarnessType* type_ = nullptr;
  Launcher launcher_;
  std::string line_;
  std::vector<Observed> benchmarks_;
  Share share_;
  bool has_all_ = true;
  bool may_overlap_ = true;
};

// Whether the count can tell anything that was asked for, or that is worth a further start.
bool IsWorthTaking(const Count& count, const Observed& benchmark);

// Splits the items into those that one process is to run. `key` gives an item's Traits::batch, with
// whatever else a batch must have in common, or nothing for one that runs alone.
template <typename Item, typename Key>
std::vector<std::vector<Item>> InBatches(const std::vector<Item>& items, const Key& key) {
  std::vector<std::vector<Item>> batches;
  std::map<std::string, size_t> places;
  for (const Item& item : items) {
    const std::string text = key(item);
    const size_t place =
        text.empty() ? batches.size() : places.try_emplace(text, batches.size()).first->second;
    if (place == batches.size()) batches.emplace_back();
    batches[place].push_back(item);
  }
  return batches;
}

}  // namespace noworse
