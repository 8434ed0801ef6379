#include "readers/benchmarks/results.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace noworse {
namespace {

// Gives the values at rising ranks of sorted samples.
class RankWalk {
 public:
  explicit RankWalk(const std::vector<CountedSample>& sorted) : next_(sorted.begin()) {}

  double At(uint64_t rank) {
    while (rank >= passed_ + next_->count) passed_ += (next_++)->count;
    return next_->number;
  }

 private:
  std::vector<CountedSample>::const_iterator next_;
  uint64_t passed_ = 0;
};

}  // namespace

std::string Because(std::string_view what_happened, std::string_view message) {
  message = Trim(message);
  return Cat(what_happened, message.empty() ? "" : ": ", message);
}

RowId Results::NumberedRow(const Identity& identity) {
  const RowId first = Row(identity);
  if (first >= times_seen_.size()) times_seen_.resize(first + 1);
  const uint32_t ordinal = ++times_seen_[first];
  if (ordinal > 1)
    return Row({identity.name, identity.group, WithOrdinal(identity.variant, ordinal)});
  seen_.push_back(first);
  return first;
}

void Results::StartReport() {
  for (const RowId row : seen_) times_seen_[row] = 0;
  seen_.clear();
}

Slot Results::SlotFor(const Measure& measure) {
  const std::string& name = measure.metric.name;
  return {.column = builder_.AddColumn(measure.metric),
          .scale = measure.scale,
          .is_duration = name == kTime || name == kCpuTime,
          .least = name == kBytesPerOp ? kLeastBytesPerOperation / measure.scale : 0};
}

absl::Status Results::AddJson(RowId row, const Measure& measure, Json number) {
  ASSIGN_OR_RETURN(const double value, NumberOrNan(number));
  Add(row, measure, value, number);
  return absl::OkStatus();
}

void Results::AddAll(RowId row, const Measure& measure, std::vector<CountedSample> samples,
                     Json at) {
  const Slot slot = SlotFor(measure);
  uint64_t total = 0;
  for (const CountedSample& sample : samples) {
    if (!slot.Admits(sample.number)) return Add(row, slot, sample.number, at);
    total += sample.count;
  }
  std::ranges::sort(samples, {}, &CountedSample::number);
  RankWalk ranks(samples);
  if (total <= kMostSamples) {
    for (uint64_t rank = 0; rank < total; ++rank) Add(row, slot, ranks.At(rank), at);
    return;
  }
  for (uint64_t i = 0; i < kMostSamples; ++i) {
    if (i == kMostSamples / 2) {
      const double below = ranks.At((total - 1) / 2);
      Add(row, slot, std::midpoint(below, ranks.At(total / 2)), at);
    } else {
      const double share = (static_cast<double>(i) + 0.5) / kMostSamples;
      Add(row, slot, ranks.At(static_cast<uint64_t>(share * static_cast<double>(total))), at);
    }
  }
}

absl::Status Results::AddJsonArray(RowId row, const Measure& measure, Json numbers) {
  ASSIGN_OR_RETURN(const JsonRange items, numbers.Items());
  if (items.empty()) return numbers.Fail("%s holds no samples", Quoted(numbers.key()));
  std::vector<CountedSample> samples;
  for (const Json item : items) {
    ASSIGN_OR_RETURN(const double number, NumberOrNan(item));
    samples.push_back({number});
  }
  AddAll(row, measure, std::move(samples), numbers);
  return absl::OkStatus();
}

void Results::AddInvalid(RowId row, ColumnId column, double value, std::string place) {
  builder_.Add(row, column, std::numeric_limits<double>::quiet_NaN());
  builder_.AddFlaw(
      row, column, std::move(place),
      Cat(std::isfinite(value) ? "expected a time of 0 or more" : "expected a finite number",
          ", found ", FormatExact(value)));
}

absl::StatusOr<Run> ReadJsonReports(Input& input, std::string_view key,
                                    const std::function<absl::Status(Json, Results&)>& read) {
  Results results(input.path());
  RETURN_IF_ERROR(VisitJson(input, key, [&](Json root) {
    results.StartReport();
    return read(root, results);
  }));
  return std::move(results).Finish();
}

absl::Status VisitJsonLines(Input& input, std::string_view key, const JsonVisitor& read) {
  return VisitJson(input, key, [&](Json root) {
    return root.is_array() ? ForEachItem(root, read) : read(root);
  });
}

absl::StatusOr<std::string_view> NameIn(Json name) {
  if (!name.is_string() || Trim(name.text()).empty()) return name.Expected("a name");
  return Trim(name.text());
}

absl::StatusOr<std::string> ParametersIn(Json object) {
  if (!object.present()) return std::string();
  ASSIGN_OR_RETURN(const JsonRange members, object.DistinctMembers());
  std::vector<std::string> parameters;
  for (const Json member : members) parameters.push_back(Cat(member.key(), "=", member.text()));
  std::ranges::sort(parameters);
  return Join(parameters, " ");
}

bool AnyJsonStart(std::string_view head, bool (*test)(std::string_view)) {
  for (head = SkipToJson(head); !head.empty(); head = SkipToJson(head)) {
    if (test(head)) return true;
    ConsumeUntil(head, '\n');
  }
  return false;
}

bool AnyLineWith(std::string_view head, std::string_view part,
                 const std::function<bool(std::string_view)>& test) {
  // Unlike find(), memmem() does not slow down where the part's first letter is common.
  while (const void* found = memmem(head.data(), head.size(), part.data(), part.size())) {
    head.remove_prefix(head.rfind('\n', static_cast<const char*>(found) - head.data()) + 1);
    if (test(ConsumeUntil(head, '\n'))) return true;
  }
  return false;
}

}  // namespace noworse
