// Google Benchmark's --benchmark_format=json.

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/gbench/entries.h"

namespace noworse {
namespace gbench_json {
namespace {

using gbench::Role;

// The keys that are the library's own. A number under any other key is a counter.
enum Key : uint8_t {
  kName,
  kRunName,
  kRunType,
  kAggregateName,
  kRealTime,
  kCpuTimeKey,
  kTimeUnit,
  kErrorOccurred,
  kErrorMessage,
  kSkipped,
  kSkipMessage,
  kIterationsKey,
  kUnused,
  kCounter,
};

struct KeySpelling {
  std::string_view text;
  Key key;
};

// In the order in which the library writes them.
constexpr KeySpelling kKeys[] = {{"name", kName},
                                 {"family_index", kUnused},
                                 {"per_family_instance_index", kUnused},
                                 {"run_name", kRunName},
                                 {"run_type", kRunType},
                                 {"repetitions", kUnused},
                                 {"repetition_index", kUnused},
                                 {"threads", kUnused},
                                 {"iterations", kIterationsKey},
                                 {"real_time", kRealTime},
                                 {"cpu_time", kCpuTimeKey},
                                 {"time_unit", kTimeUnit},
                                 {"label", kUnused},
                                 {"aggregate_name", kAggregateName},
                                 {"aggregate_unit", kUnused},
                                 {"error_occurred", kErrorOccurred},
                                 {"error_message", kErrorMessage},
                                 {"skipped", kSkipped},
                                 {"skip_message", kSkipMessage}};

// Tries `next` first, and moves it on, since keys mostly come in the table's order.
Key Classify(std::string_view text, size_t& next) {
  if (next >= std::size(kKeys) || kKeys[next].text != text) {
    const auto* found = std::ranges::find(kKeys, text, &KeySpelling::text);
    if (found == std::end(kKeys)) return kCounter;
    next = found - kKeys;
  }
  return kKeys[next++].key;
}

class EntryReader {
 public:
  EntryReader(gbench::Entries& entries, bool with_iterations)
      : entries_(entries), with_iterations_(with_iterations) {}

  absl::Status Read(Json entry) {
    RETURN_IF_ERROR(Gather(entry));
    if (!fields_[kName] && !fields_[kRunName]) return entry["name"].Expected("a name");
    ASSIGN_OR_RETURN(std::string_view name, NameIn(*fields_[fields_[kRunName] ? kRunName : kName]));
    const std::string_view aggregate = Text(kAggregateName);
    if (aggregate == "BigO" || aggregate == "RMS" ||
        (!fields_[kRealTime] && gbench::IsCurveFit(Text(kName)))) {
      return absl::OkStatus();
    }
    const Role role = TakeRole(name);
    if (role == Role::kUnmarked) {
      const double count =
          fields_[kIterationsKey] ? fields_[kIterationsKey]->Number().value_or(0) : 0;
      entries_.Start(name, role, count, entry.line());
    } else {
      entries_.Start(name, role, 0);
    }
    if (IsSet(kErrorOccurred)) {
      entries_.Fail(entry.place(), Because("failed", Text(kErrorMessage)));
    } else if (IsSet(kSkipped)) {
      entries_.Fail(entry.place(), Because("was skipped", Text(kSkipMessage)));
    } else if (role != Role::kOtherAggregate) {
      RETURN_IF_ERROR(ReadTimes(entry));
      RETURN_IF_ERROR(ReadIterations(role));
      return ReadCounters();
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Gather(Json entry) {
    fields_.fill(std::nullopt);
    counters_.clear();
    ASSIGN_OR_RETURN(const JsonRange members, entry.Members());
    size_t next = 0;
    for (const Json member : members) {
      const Key key = Classify(member.key(), next);
      if (key == kUnused) continue;
      // A user's counter may be called "skipped" or "iterations" too.
      const bool is_flag = key == kSkipped || key == kErrorOccurred;
      if (key == kCounter || (is_flag && member.is_number())) {
        counters_.push_back(member);
      } else if (!fields_[key]) {
        fields_[key] = member;
      } else if (key != kIterationsKey) {
        return member.Repeated();
      }
    }
    return absl::OkStatus();
  }

  std::string_view Text(Key key) const { return fields_[key] ? fields_[key]->text() : ""; }
  bool IsSet(Key key) const { return Text(key) == "true"; }

  // Also takes an aggregate's suffix off a name that is not a run_name.
  Role TakeRole(std::string_view& name) const {
    std::string_view aggregate = Text(kAggregateName);
    if (aggregate.empty() && Text(kRunType) != "aggregate") {
      return fields_[kRunType] ? Role::kRepetition : Role::kUnmarked;
    }
    for (const std::string_view suffix : {"_mean", "_median", "_stddev", "_cv"}) {
      if (aggregate.empty() && Text(kName).ends_with(suffix)) aggregate = suffix.substr(1);
    }
    if (aggregate.empty()) return Role::kMean;
    if (!fields_[kRunName]) ConsumeSuffix(name, Cat("_", aggregate));
    return gbench::RoleOfAggregate(aggregate);
  }

  absl::Status ReadTimes(Json entry) {
    if (!fields_[kRealTime]) return entry["real_time"].Expected("a number");
    // Reports from before there were other units name none.
    if (const std::string_view unit = fields_[kTimeUnit] ? Text(kTimeUnit) : kNanoseconds;
        unit != unit_) {
      ASSIGN_OR_RETURN(nanoseconds_, NanosecondsOrError(unit, fields_[kTimeUnit].value_or(entry)));
      unit_ = unit;
    }
    RETURN_IF_ERROR(Add(entries_.Time(nanoseconds_), *fields_[kRealTime]));
    if (!fields_[kCpuTimeKey]) return absl::OkStatus();
    return Add(entries_.CpuTime(nanoseconds_), *fields_[kCpuTimeKey]);
  }

  // In an aggregate, that key counts the repetitions.
  absl::Status ReadIterations(Role role) {
    if (!with_iterations_ || !fields_[kIterationsKey] || role == Role::kMedian ||
        role == Role::kMean)
      return absl::OkStatus();
    return Add(entries_.Counter(MeasureNamed(kIterations)), *fields_[kIterationsKey]);
  }

  absl::Status ReadCounters() {
    std::ranges::sort(counters_, {}, &Json::key);
    for (size_t i = 0; i < counters_.size() && !entries_.full(); ++i) {
      const Json counter = counters_[i];
      if (i > 0 && counters_[i - 1].key() == counter.key()) return counter.Repeated();
      if (counter.is_number() || NumberOrNan(counter).ok()) {
        RETURN_IF_ERROR(Add(CounterSlot(counter.key()), counter));
      }
    }
    return absl::OkStatus();
  }

  // These come from a MemoryManager.
  Slot CounterSlot(std::string_view name) {
    if (name == "allocs_per_iter") return entries_.Counter(kAllocsPerOp);
    if (name == "max_bytes_used" || name == "total_allocated_bytes" || name == "net_heap_growth") {
      return entries_.Counter(MeasureOf(name, kBytes));
    }
    return entries_.Counter(name);
  }

  absl::Status Add(const Slot& slot, Json value) {
    ASSIGN_OR_RETURN(const double number, NumberOrNan(value));
    entries_.Add(slot, number, value);
    return absl::OkStatus();
  }

  gbench::Entries& entries_;
  bool with_iterations_;
  std::array<std::optional<Json>, kUnused> fields_;
  std::vector<Json> counters_;
  std::string unit_{kNanoseconds};
  double nanoseconds_ = 1;
};

void ReadContext(Json context, gbench::Entries& entries) {
  if (const Json model = context["cpu_model"]; model.is_string()) entries.SetCpuModel(model.text());
  const absl::StatusOr<JsonRange> caches = context["caches"].Items();
  if (!caches.ok()) return;
  for (const Json cache : *caches) {
    const absl::StatusOr<double> bytes = cache["size"].Number();
    const absl::StatusOr<double> level = cache["level"].Number();
    if (bytes.ok() && level.ok()) entries.AddCache(Cat("L", FormatExact(*level)), *bytes);
  }
}

}  // namespace
}  // namespace gbench_json

bool IsGbenchJson(std::string_view head) {
  head = SkipToJson(head);
  if (HasJsonKey(head, "context", "{") && HasJsonKey(head, "mhz_per_cpu")) return true;
  return HasJsonKey(head, "benchmarks", "[") &&
         (HasJsonKey(head, "real_time") || HasJsonKey(head, "run_type") ||
          HasJsonKey(head, "context", "{"));
}

absl::StatusOr<Run> ReadGbenchJson(Input& input, const ReadOptions& options) {
  gbench::Entries entries(input.path());
  constexpr size_t kUsualEntryBytes = 300;
  entries.Reserve(std::min<uint64_t>(input.size_hint(), limits::kDocumentBytes) / kUsualEntryBytes);
  gbench_json::EntryReader reader(entries, options.with_iterations);
  const auto read_entry = [&](Json entry) {
    return entries.full() ? absl::OkStatus() : reader.Read(entry);
  };
  const auto read_rest = [&](Json root) {
    gbench_json::ReadContext(root["context"], entries);
    return ForEachItem(root["benchmarks"], read_entry);
  };
  RETURN_IF_ERROR(VisitJson(input, "benchmarks", read_rest, read_entry));
  return std::move(entries).Finish();
}

}  // namespace noworse
