// pprof's protocol buffer: https://github.com/google/pprof/blob/main/proto/profile.proto

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/text.h"
#include "readers/profiles/events.h"
#include "readers/profiles/formats.h"
#include "readers/profiles/pprof.h"
#include "readers/profiles/profile_builder.h"

namespace noworse {
namespace pprof {
namespace {

using Proto = protozero::pbf_reader;

// Matching a field's wire type too keeps protozero from asserting.
constexpr uint32_t Number(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}
constexpr uint32_t Bytes(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}

constexpr uint32_t kSampleType = 1;
constexpr uint32_t kSample = 2;
constexpr uint32_t kMapping = 3;
constexpr uint32_t kLocation = 4;
constexpr uint32_t kFunction = 5;
constexpr uint32_t kString = 6;
constexpr uint32_t kPeriodType = 11;
constexpr uint32_t kPeriod = 12;
constexpr uint32_t kDefaultSampleType = 14;
constexpr uint32_t kId = 1;  // Of a mapping, a location, a function, and a line's function.
constexpr uint32_t kTypeName = 1;
constexpr uint32_t kTypeUnit = 2;
constexpr uint32_t kSampleLocations = 1;
constexpr uint32_t kSampleValues = 2;
constexpr uint32_t kMappingFile = 5;
constexpr uint32_t kLocationMapping = 2;
constexpr uint32_t kLocationLine = 4;
constexpr uint32_t kFunctionName = 2;
constexpr uint32_t kFunctionSystemName = 3;
constexpr uint32_t kFunctionFile = 4;
constexpr uint32_t kLineNumber = 2;

// Thrown like protozero's own errors, and caught with them.
struct Damaged : protozero::exception {};

uint64_t NumberIn(Proto message, uint32_t field) {
  return message.next(field, protozero::pbf_wire_type::varint) ? message.get_uint64() : 0;
}

// A repeated field may be packed or not.
void NumbersIn(Proto message, uint32_t field, std::vector<uint64_t>& numbers) {
  numbers.clear();
  while (message.next(field)) {
    if (message.tag_and_type() == Number(field)) {
      numbers.push_back(message.get_uint64());
    } else if (message.tag_and_type() == Bytes(field)) {
      for (const uint64_t number : message.get_packed_uint64()) {
        if (numbers.size() <= limits::kStackDepth) numbers.push_back(number);
      }
    } else {
      throw Damaged();
    }
  }
}

template <typename Visit>
void ForEach(Proto message, uint32_t field, const Visit& visit) {
  while (message.next()) {
    if (message.tag_and_type() == Bytes(field)) {
      visit(message.get_view());
    } else {
      message.skip();
    }
  }
}

template <typename Table>
auto& EntryOf(Table& table, uint64_t id) {
  const auto found = table.find(id);
  if (found == table.end()) throw Damaged();
  return found->second;
}

struct ValueType {
  std::string_view name;
  std::string_view unit;
};

// The canonical unit, and how many of it make one of pprof's.
std::pair<std::string_view, double> CostUnit(std::string_view unit) {
  if (unit == "nanoseconds") return {"ns", 1};
  if (unit == "microseconds") return {"ns", 1e3};
  if (unit == "milliseconds") return {"ns", 1e6};
  if (unit == "seconds") return {"ns", 1e9};
  return {unit == "bytes" ? "bytes" : "", 1};
}

class Parser {
 public:
  Parser(std::string_view path, const std::string& bytes)
      : path_(path), file_(bytes), profile_(path) {}

  absl::StatusOr<Run> Read(const ReadOptions& options) && {
    RETURN_IF_ERROR(CheckSize());
    ReadTables();
    if (types_.empty()) throw Damaged();
    // pprof shows the last type unless the file names another.
    const std::string_view usual = String(NumberIn(file_, kDefaultSampleType));
    const bool has_usual = std::ranges::count(types_, usual, &ValueType::name) > 0;
    EventChoice events(!options.event.empty() ? options.event
                       : has_usual            ? usual
                                              : types_.back().name);
    std::vector<std::string_view> names;
    names.reserve(types_.size());
    for (const ValueType& type : types_) names.push_back(type.name);
    chosen_ = events.AcceptOneOf(names);
    RETURN_IF_ERROR(events.Conclude(path_, profile_.run()));

    sums_.resize(types_.size());
    counts_ = std::ranges::find(names, "samples") - names.begin();
    for (Proto file = file_; file.next(kSample, protozero::pbf_wire_type::length_delimited);) {
      RETURN_IF_ERROR(AddSample(file.get_message()));
    }
    return std::move(profile_).FinishFromStacks(
        {.event = events.chosen(), .samples = CountSamples()}, std::move(stacks_),
        CostUnit(types_[chosen_].unit).first);
  }

  // The first two values of a heap profile are the objects and bytes that were ever allocated.
  std::vector<AllocationSite> ReadAllocationSites() && {
    ReadTables();
    absl::flat_hash_map<uint64_t, std::string_view> files;
    ForEach(file_, kFunction, [&](protozero::data_view function) {
      files[NumberIn(Proto(function), kId)] = String(NumberIn(Proto(function), kFunctionFile));
    });
    std::vector<AllocationSite> sites;
    ForEach(file_, kSample, [&](protozero::data_view sample) {
      NumbersIn(Proto(sample), kSampleValues, values_);
      NumbersIn(Proto(sample), kSampleLocations, stack_);
      if (values_.size() < 2) throw Damaged();
      sites.push_back({{}, static_cast<double>(values_[0]), static_cast<double>(values_[1])});
      for (const uint64_t id : stack_) {
        ForEach(
            Proto(EntryOf(locations_, id).bytes), kLocationLine, [&](protozero::data_view line) {
              const uint64_t function = NumberIn(Proto(line), kId);
              sites.back().frames.push_back(
                  {std::string(String(EntryOf(functions_, function))), std::string(files[function]),
                   static_cast<uint32_t>(NumberIn(Proto(line), kLineNumber))});
            });
      }
    });
    return sites;
  }

 private:
  // An entry of two bytes in the file takes tens in memory.
  absl::Status CheckSize() const {
    size_t entries = 0;
    size_t types = 0;
    for (Proto file = file_; file.next(); file.skip()) {
      entries += size_t{file.tag() != kSample};
      types += size_t{file.tag() == kSampleType};
    }
    if (entries <= limits::kRows && types <= limits::kMetrics) return absl::OkStatus();
    return Error("%s: more than %s locations and names or %s sample types, which is the limit",
                 path_, WithThousands(limits::kRows), WithThousands(limits::kMetrics));
  }

  void ReadTables() {
    using protozero::data_view;
    ForEach(file_, kString,
            [&](data_view text) { strings_.emplace_back(text.data(), text.size()); });
    ForEach(file_, kSampleType, [&](data_view type) { types_.push_back(TypeOf(Proto(type))); });
    ForEach(file_, kPeriodType, [&](data_view type) { period_type_ = TypeOf(Proto(type)); });
    ForEach(file_, kMapping, [&](data_view bytes) {
      const Proto mapping(bytes);
      objects_[NumberIn(mapping, kId)] = NumberIn(mapping, kMappingFile);
    });
    ForEach(file_, kFunction, [&](data_view bytes) {
      const Proto function(bytes);
      const uint64_t name = NumberIn(function, kFunctionName);
      functions_[NumberIn(function, kId)] =
          name != 0 ? name : NumberIn(function, kFunctionSystemName);
    });
    ForEach(file_, kLocation,
            [&](data_view bytes) { locations_[NumberIn(Proto(bytes), kId)] = {.bytes = bytes}; });
  }

  std::string_view String(uint64_t index) const {
    if (index >= strings_.size()) throw Damaged();
    return strings_[index];
  }
  ValueType TypeOf(const Proto& type) const {
    return {String(NumberIn(type, kTypeName)), String(NumberIn(type, kTypeUnit))};
  }
  // The location's functions, the innermost first. Only those that samples use become rows.
  std::span<const RowId> RowsAt(uint64_t id) {
    Location& location = EntryOf(locations_, id);
    if (location.count == 0) {
      location.first = rows_.size();
      const Proto message(location.bytes);
      const uint64_t mapping = NumberIn(message, kLocationMapping);
      ForEach(message, kLocationLine, [&](protozero::data_view line) {
        const uint64_t function = NumberIn(Proto(line), kId);
        rows_.push_back(Symbol(function == 0 ? 0 : EntryOf(functions_, function), mapping));
      });
      if (rows_.size() == location.first) rows_.push_back(Symbol(0, mapping));
      location.count = rows_.size() - location.first;
    }
    return std::span(rows_).subspan(location.first, location.count);
  }

  RowId Symbol(uint64_t name, uint64_t mapping) {
    const auto found = objects_.find(mapping);
    const uint64_t object = name != 0 || found == objects_.end() ? 0 : found->second;
    const auto [entry, fresh] = symbols_.try_emplace({name, object});
    if (fresh) entry->second = profile_.Symbol(String(name), String(object));
    return entry->second;
  }

  absl::Status AddSample(const Proto& sample) {
    NumbersIn(sample, kSampleValues, values_);
    if (values_.size() != types_.size()) throw Damaged();
    if (static_cast<int64_t>(values_[chosen_]) < 0) {
      return Error(
          "%s: a sample has a negative value, as in a diff of two profiles; give noworse the "
          "profiles themselves",
          path_);
    }
    for (size_t i = 0; i < sums_.size(); ++i) sums_[i] += static_cast<double>(values_[i]);
    if (values_[chosen_] == 0) return absl::OkStatus();
    const double weight =
        static_cast<double>(values_[chosen_]) * CostUnit(types_[chosen_].unit).second;
    if (counts_ < values_.size() && values_[counts_] > 0) {
      samples_.Add(weight, static_cast<double>(values_[counts_]));
    }

    NumbersIn(sample, kSampleLocations, stack_);
    NodeId node = stack_.empty() ? stacks_.Child(kRootNode, Symbol(0, 0)) : kRootNode;
    size_t depth = 0;
    for (const uint64_t id : std::views::reverse(stack_)) {
      const std::span<const RowId> rows = RowsAt(id);
      depth += rows.size();
      frames_ += rows.size();
      if (depth > limits::kStackDepth || frames_ > kMostFrames) {
        return Error("%s: more than %s frames in a stack or %s in all, which is the limit", path_,
                     WithThousands(limits::kStackDepth), WithThousands(kMostFrames));
      }
      for (const RowId row : std::views::reverse(rows)) node = stacks_.Child(node, row);
    }
    stacks_.AddWeight(node, weight);
    return absl::OkStatus();
  }

  // A heap profile does not count its samples, but takes one for every `period` bytes.
  double CountSamples() const {
    if (counts_ < types_.size()) return samples_.count();
    const auto period = static_cast<double>(NumberIn(file_, kPeriod));
    for (size_t i = chosen_; i < types_.size() && i <= chosen_ + 1 && period > 0; ++i) {
      if (types_[i].unit == period_type_.unit) return std::ceil(sums_[i] / period);
    }
    return 0;
  }

  struct Location {
    protozero::data_view bytes;
    size_t first = 0;  // In rows_.
    size_t count = 0;
  };

  // One byte names a location, which may stand for many frames.
  static constexpr size_t kMostFrames = limits::kDocumentBytes;

  std::string_view path_;
  Proto file_;
  ProfileBuilder profile_;
  CallTreeBuilder stacks_;
  EffectiveSamples samples_;

  std::vector<std::string_view> strings_;
  std::vector<ValueType> types_;
  ValueType period_type_;
  // From a mapping's or a function's id to its name's index in strings_.
  absl::flat_hash_map<uint64_t, uint64_t> objects_;
  absl::flat_hash_map<uint64_t, uint64_t> functions_;
  absl::flat_hash_map<uint64_t, Location> locations_;
  absl::flat_hash_map<std::pair<uint64_t, uint64_t>, RowId> symbols_;
  std::vector<RowId> rows_;

  size_t chosen_ = 0;
  size_t counts_ = 0;  // The type that counts samples, if below types_.size().
  std::vector<double> sums_;
  size_t frames_ = 0;
  std::vector<uint64_t> values_;
  std::vector<uint64_t> stack_;
};

// The format has no magic number. Every message in it starts with a small field of its own.
bool StartsLikeProfile(std::string_view first_bytes) {
  // Text is turned away first: protozero would throw, and the first throw takes milliseconds.
  const auto is_control = [](unsigned char c) { return c < ' ' && !IsSpace(c) && c != '\x1b'; };
  if (std::ranges::none_of(first_bytes, is_control)) return false;
  constexpr uint32_t kLastField = 15;
  int messages = 0;
  try {
    for (Proto file(first_bytes.data(), first_bytes.size()); file.next();) {
      const uint32_t field = file.tag();
      const bool holds_bytes = field <= kString || field == kPeriodType;
      if (field > kLastField || (holds_bytes && file.tag_and_type() != Bytes(field))) return false;
      if (!holds_bytes || field == kString) {
        file.skip();
      } else if (const protozero::data_view bytes = file.get_view(); !bytes.empty()) {
        const auto first = static_cast<unsigned char>(bytes.data()[0]);
        if (first != Number(1) && first != Bytes(1) && first != Number(2) && first != Bytes(2))
          return false;
        messages += int{first != '\n'};
      }
    }
  } catch (const protozero::end_of_buffer_exception&) {
    return messages > 0;
  } catch (const protozero::exception&) {
    return false;
  }
  return messages > 0;
}

}  // namespace

absl::StatusOr<std::vector<AllocationSite>> ReadAllocationSites(Input& input) {
  ASSIGN_OR_RETURN(const std::string bytes, input.ReadBytes());
  try {
    return Parser(input.path(), bytes).ReadAllocationSites();
  } catch (const protozero::exception&) {
    return Error("wrote a heap profile that is cut off or damaged");
  }
}

}  // namespace pprof

bool IsPprof(std::string_view first_bytes) { return pprof::StartsLikeProfile(first_bytes); }

absl::StatusOr<Run> ReadPprof(Input& input, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const std::string bytes, input.ReadBytes());
  try {
    return pprof::Parser(input.path(), bytes).Read(options);
  } catch (const protozero::exception&) {
    return Error("%s: the pprof profile is cut off or damaged; write it again", input.path());
  }
}

}  // namespace noworse
