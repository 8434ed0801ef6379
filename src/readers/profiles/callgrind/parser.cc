// Callgrind's format, which Cachegrind and Xdebug write too. It has calls but no stacks, so call
// paths are estimated. https://valgrind.org/docs/manual/cl-format.html

#include "readers/profiles/callgrind/parser.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "io/lines.h"
#include "model/file_roles.h"
#include "re2/re2.h"
#include "readers/profiles/callgrind/graph.h"
#include "readers/profiles/events.h"
#include "readers/profiles/formats.h"
#include "readers/profiles/profile_builder.h"
#include "readers/profiles/symbols.h"

namespace noworse {
namespace callgrind {
namespace {

constexpr std::string_view kIndirectMisses = "Bim";

// Names that are given once as "(12) name", and elsewhere as "(12)". A number may be used before it
// is given its name, so an id has its text only once the whole file is read.
class CompressedNames {
 public:
  uint32_t Resolve(std::string_view text) {
    std::string_view name = text;
    const std::optional<uint64_t> number =
        ConsumePrefix(name, "(") ? ParseUnsigned(ConsumeUntil(name, ')')) : std::nullopt;
    if (!number) return names_.Intern(text);
    name = Trim(name);
    const auto [entry, fresh] = ids_.try_emplace(*number);
    uint32_t& id = entry->second;
    if (name.empty()) {
      if (fresh) early_[id = names_.Intern(text)] = kNoId;
    } else if (!fresh && IsAwaited(id)) {
      early_[id] = names_.Intern(name);
    } else {
      id = names_.Intern(name);
    }
    return id;
  }

  // Whether the id is of a number that has no name so far.
  bool IsAwaited(uint32_t id) const {
    const auto early = early_.find(id);
    return early != early_.end() && early->second == kNoId;
  }
  // Empty for kNoId, and for a number with no name.
  std::string_view operator[](uint32_t id) const {
    if (const auto early = early_.find(id); early != early_.end()) id = early->second;
    return id == kNoId ? "" : names_[id];
  }
  bool full() const {
    return ids_.size() + names_.size() > limits::kRows || names_.bytes() > limits::kNameBytes;
  }

 private:
  NameTable names_;
  absl::flat_hash_map<uint64_t, uint32_t> ids_;
  // For each number that was used before it had a name: the id of that name, or kNoId.
  absl::flat_hash_map<uint32_t, uint32_t> early_;
};

std::optional<uint64_t> ParseCount(std::string_view word) {
  const int base = ConsumePrefix(word, "0x") ? 16 : 10;
  return ParseUnsigned(word, base);
}

bool IsCostLine(std::string_view line) {
  return IsDigit(line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*';
}

// Removes what callgrind appends: "'2" for the second level of a recursion, "'caller" under
// --separate-callers. Returns whether there was a level.
bool ConsumeContext(std::string_view& name) {
  for (size_t mark = name.find('\''); mark != std::string_view::npos;
       mark = name.find('\'', mark + 1)) {
    // A Rust lifetime or an OCaml name may hold an apostrophe too.
    if (mark == 0 || mark + 1 == name.size() || Contains("<& ", name.substr(mark - 1, 1))) continue;
    std::string_view context = name.substr(mark + 1);
    if (context[0] == '_' && AllDigits(context.substr(1))) continue;
    name = name.substr(0, mark);
    return AllDigits(ConsumeUntil(context, '\''));
  }
  return false;
}

// The C library has each of these in several versions, as in "__memcmp_avx2_movbe".
bool IsStringRoutine(std::string_view function, std::string_view object) {
  static const RE2 kRoutine(
      R"(^_*((w|raw)?mem|st[rp]n?|wc[sp]n?)(r?chr|chrnul|(case)?cmp|cmpeq|p?cpy|move|set|len|cat))"
      R"(($|[_@']))",
      RE2::Latin1);
  return Contains(object, "/libc.so") && RE2::PartialMatch(function, kRoutine);
}

class Parser {
 public:
  Parser(Input& input, const ReadOptions& options)
      : input_(input),
        lines_(input),
        events_(options.event),
        profile_(input.path(), Parameters::kKeep) {}

  absl::StatusOr<Dump> ReadDump(const EventWeights& weights, const Corrections& corrections) && {
    weights_ = &weights;
    corrections_ = corrections;
    RETURN_IF_ERROR(Parse());
    DropMissesOfFixedCalls();
    std::vector<double> self(profile_.run().rows().size());
    double whole = 0;
    for (const CallGraph::Function& function : graph_.functions) {
      self[function.row] += function.self;
      whole += function.self;
    }
    for (Breakdown& each : BreakDown(self, TotalCosts(graph_, self.size(), whole), 0))
      dump_.functions.push_back(std::move(each.functions[0]));
    std::ranges::sort(dump_.functions, {}, &FunctionCost::name);
    NoteCalls();
    NoteLibraryInstructions();
    for (const auto& [place, count] : executed_)
      dump_.executed[std::string(objects_[place.first])][place.second] += count;
    return std::move(dump_);
  }

  absl::StatusOr<Run> Read() && {
    RETURN_IF_ERROR(Parse());
    if (profile_.run().full()) return std::move(profile_.run()).Finish();

    // Xdebug and --collect-systime measure time, which is not exact.
    SymbolWeights weights = {.self = std::vector<double>(profile_.run().rows().size()),
                             .sampled = Contains(Lower(events_.chosen()), "time")};
    Profile profile = {.event = events_.chosen(), .whole = 0};
    for (const CallGraph::Function& function : graph_.functions) {
      weights.self[function.row] += function.self;
      profile.whole += function.self;
    }
    weights.cost = profile.whole;
    if (graph_.calls.empty()) {
      profile.advice_for_totals = profile.advice_for_paths =
          "record with `valgrind --tool=callgrind`";
    } else if (profile.whole > 0) {
      weights.total = TotalCosts(graph_, weights.self.size(), profile.whole);
      RETURN_IF_ERROR(EstimateCallPaths(graph_, weights.total, input_.path(), profile));
    }
    constexpr double kLeastShareWithLines = 1e-4;
    for (Breakdown& each :
         BreakDown(weights.self, weights.total.empty() ? weights.self : weights.total,
                   kLeastShareWithLines * profile.whole))
      profile_.run().AddBreakdown(std::move(each));
    return std::move(profile_).Finish(std::move(profile), weights);
  }

 private:
  using Place = std::pair<uint32_t, uint64_t>;  // An object and an address.

  // A cost line, at its place in the source.
  struct Spent {
    uint32_t function;
    uint32_t callee;  // kNoId for the function's own cost.
    uint32_t file;
    uint32_t line;
    double cost;
  };

  absl::Status Parse() {
    for (std::string_view line; lines_.Next(line);) {
      line = Trim(line);
      if (!line.empty() && line[0] != '#') RETURN_IF_ERROR(ReadLine(line));
    }
    RETURN_IF_ERROR(lines_.status());
    if (in_call_ || !awaited_end_.empty()) {
      return lines_.Fail("the file is cut off: it ends before %s; write it again",
                         in_call_ ? "the cost of a call" : Cat("its \"", awaited_end_, ":\" line"));
    }
    return NameFunctions();
  }

  // A dump tells its functions by name alone, so a library's unnamed code takes the library's name.
  std::string NameOfRow(RowId row) {
    const Identity symbol = profile_.run().rows()[row];
    return weights_ != nullptr && Contains(symbol.variant, ".so") ? Cat("[", symbol.variant, "]")
                                                                  : std::string(symbol.name);
  }
  std::string NameOf(uint32_t function) { return NameOfRow(graph_.functions[function].row); }

  // Callgrind's predictor has one entry for all addresses that end alike. So a call that always has
  // the same target, such as one into a shared library, misses only because of where it lies.
  void DropMissesOfFixedCalls() {
    const auto weight = weights_->find(kIndirectMisses);
    for (auto [misses, place] : indirect_misses_) {
      if (targets_[place].size() != 1) continue;
      dump_.events[std::string(kIndirectMisses)] -= misses.cost;
      misses.cost *= weight != weights_->end() ? -weight->second : 0;
      graph_.functions[misses.function].self += misses.cost;
      NoteLine(misses, place);
    }
  }

  void NoteCalls() {
    std::map<std::pair<std::string, std::string>, double> by_names;
    for (const auto& [caller, callee, cost] : graph_.calls) {
      if (cost > 0) by_names[{NameOf(caller), NameOf(callee)}] += cost;
    }
    for (const auto& [names, cost] : by_names) {
      FunctionCost* caller = FindFunction(dump_.functions, names.first);
      if (caller != nullptr && names.first != names.second)
        caller->calls.push_back({names.second, cost});
    }
  }

  void NoteLibraryInstructions() {
    absl::flat_hash_map<uint32_t, bool> of_library;  // By file.
    for (size_t i = 0; i < addresses_.size(); ++i) {
      const Spent& spent = spent_[i];
      const auto [known, is_new] = of_library.try_emplace(spent.file);
      if (is_new) known->second = IsOfLibrary(files_[spent.file]);
      if (!known->second || Recurs(spent)) continue;
      dump_.of_libraries[{NameOf(spent.function), std::string(objects_[addresses_[i].first]),
                          addresses_[i].second, std::string(files_[spent.file]), spent.line}] +=
          spent.cost;
    }
  }

  // The lines of each row whose total is over `least`.
  std::vector<Breakdown> BreakDown(const std::vector<double>& self,
                                   const std::vector<double>& total, double least) {
    std::vector<std::vector<LineCost>> by_row(total.size());
    absl::flat_hash_map<std::array<uint32_t, 3>, size_t> positions;  // By row, file and line.
    for (const Spent& spent : spent_) {
      const RowId row = graph_.functions[spent.function].row;
      if (Recurs(spent) || !(total[row] > least)) continue;
      std::vector<LineCost>& lines = by_row[row];
      const auto [position, fresh] =
          positions.try_emplace({row, spent.file, spent.line}, lines.size());
      if (fresh) lines.push_back({std::string(files_[spent.file]), spent.line});
      lines[position->second].cost += spent.cost;
    }
    std::vector<Breakdown> all;
    for (RowId row = 0; row < total.size(); ++row) {
      if (!(total[row] > least)) continue;
      std::vector<LineCost>& lines = by_row[row];
      std::ranges::sort(lines, {},
                        [](const LineCost& line) { return std::tie(line.file, line.line); });
      all.emplace_back(Breakdown{row, std::string(kSelfCost)})
          .functions.push_back({NameOfRow(row), self[row], total[row], std::move(lines)});
    }
    return all;
  }

  absl::Status ReadLine(std::string_view line) {
    const bool in_body = event_count_ > 0 && !ended_;
    if (in_body && IsCostLine(line)) return ReadCost(line);
    if (in_call_) return lines_.Fail("expected the cost of the call above, found %s", Quoted(line));
    const size_t mark = line.find_first_of("=: ");
    if (mark != std::string_view::npos && line[mark] != ' ') {
      const std::string_view key = line.substr(0, mark);
      const std::string_view value = Trim(line.substr(mark + 1));
      if (line[mark] == ':') return ReadHeading(key, value);
      if (event_count_ > 0) return ReadName(key, value);
    }
    // A log may come before the profile, or after it.
    if (!in_body) return absl::OkStatus();
    return lines_.Fail("expected a name or a cost, found %s", Quoted(line));
  }

  absl::Status ReadHeading(std::string_view key, std::string_view value) {
    if (key == "creator") {
      from_callgrind_ = value.starts_with("callgrind");
      if (from_callgrind_) awaited_end_ = "totals";
    } else if (key == "desc" && !from_callgrind_ && value.starts_with("I1 cache")) {
      awaited_end_ = "summary";  // Cachegrind's comes last.
    } else if (key == "positions") {
      const std::vector<std::string_view> names = Words(value);
      positions_.assign(names.size(), {});
      line_position_ = std::ranges::find(names, "line") - names.begin();
    } else if (key == "events") {
      const std::vector<std::string_view> events = Words(value);
      event_count_ = events.size();
      if (weights_ != nullptr) event_names_.assign(events.begin(), events.end());
      event_ = events_.AcceptOneOf(events);
      ended_ = false;
      if (from_callgrind_) awaited_end_ = "totals";
      return events_.Conclude(input_.path(), profile_.run());
    } else if (key == "totals" || (key == "summary" && function_ != kNoId && !from_callgrind_)) {
      ended_ = true;
      awaited_end_ = {};
    }
    return absl::OkStatus();
  }

  absl::Status ReadName(std::string_view key, std::string_view value) {
    if (key == "calls") {
      in_call_ = true;
      if (weights_ != nullptr && callee_ != kNoId &&
          IsStringRoutine(SpellingOf(callee_), objects_[mentions_[callee_].object]))
        dump_.events[std::string(kStringCalls)] +=
            static_cast<double>(ParseCount(ConsumeWord(value)).value_or(0));
      return callee_ != kNoId ? absl::OkStatus()
                              : lines_.Fail("a call with no cfn= line before it");
    }
    CompressedNames* names = NamesFor(key);
    if (names == nullptr) return absl::OkStatus();
    const uint32_t name = names->Resolve(value);
    if (names->full() || functions_.size() > limits::kRows || calls_.size() > limits::kRows) {
      return lines_.Fail("more than %s functions or calls, which is the limit",
                         WithThousands(limits::kRows));
    }
    Enter(key, name);
    return absl::OkStatus();
  }

  CompressedNames* NamesFor(std::string_view key) {
    if (key.size() == 3 && (key[0] == 'c' || key[0] == 'j')) key.remove_prefix(1);
    if (key == "fn") return &names_;
    if (key == "ob") return &objects_;
    return key == "fl" || key == "fi" || key == "fe" ? &files_ : nullptr;
  }

  void Enter(std::string_view key, uint32_t name) {
    if (key == "fn") {
      function_ = Function(name, object_);
      in_string_routine_ = weights_ != nullptr && IsStringRoutine(names_[name], objects_[object_]);
      file_ = own_file_ = function_file_;
      ended_ = false;
    }
    if (key == "cfn")
      callee_ = Function(name, std::exchange(callee_object_, std::nullopt).value_or(object_));
    if (key == "ob") object_ = name;
    if (key == "cob") callee_object_ = name;
    if (key == "fl") file_ = own_file_ = function_file_ = name;
    if (key == "fi" || key == "fe") {
      file_ = name;
      follows_call_ = false;
    }
  }

  uint32_t Function(uint32_t name, uint32_t object) {
    const auto [entry, fresh] = functions_.try_emplace({name, object}, graph_.functions.size());
    if (fresh) {
      graph_.functions.emplace_back();
      mentions_.push_back({name, object, lines_.number()});
    }
    return entry->second;
  }

  std::string_view SpellingOf(uint32_t function) const { return names_[mentions_[function].name]; }

  // An object only tells unnamed code apart, so it may stay without a name. A function may not.
  absl::Status NameFunctions() {
    for (size_t i = 0; i < mentions_.size(); ++i) {
      const Mention& mention = mentions_[i];
      if (names_.IsAwaited(mention.name)) {
        return Error("%s:%d: this function's number is never given a name", input_.path(),
                     mention.line);
      }
      const double self = graph_.functions[i].self;
      graph_.functions[i] = Describe(mention.name, mention.object);
      graph_.functions[i].self = self;
    }
    return absl::OkStatus();
  }

  // Each name and object is looked at once, however many pairs of them there are.
  CallGraph::Function Describe(uint32_t name, uint32_t object) {
    const auto [named, new_name] = by_name_.try_emplace(name);
    if (new_name) {
      std::string_view symbol = names_[name];
      named->second.reentered = ConsumeContext(symbol);
      if (!IsUnnamed(symbol)) named->second.row = profile_.Symbol(symbol);
    }
    if (named->second.row != kNoRow) return named->second;
    const auto [unnamed, new_object] = unnamed_rows_.try_emplace(object);
    if (new_object) unnamed->second = profile_.Symbol(kUnknownSymbol, objects_[object]);
    return {.row = unnamed->second, .reentered = named->second.reentered};
  }

  // Valgrind writes a place as it differs from that of the function's last own cost. A call has
  // another place if it was under way when the counting began, and the next line ignores that.
  void ConsumePlace(std::string_view& rest) {
    for (auto& [position, own] : positions_) {
      std::string_view word = ConsumeWord(rest);
      if (ConsumePrefix(word, "+")) {
        position = own + ParseCount(word).value_or(0);
      } else if (ConsumePrefix(word, "-")) {
        position = own - ParseCount(word).value_or(0);
      } else {
        position = ParseCount(word).value_or(own);
      }
      if (!in_call_) own = position;
    }
    if (!in_call_) {
      if (follows_call_) file_ = own_file_;
      own_file_ = file_;
    }
    follows_call_ = in_call_;
  }

  absl::StatusOr<double> ConsumeCount(std::string_view& rest, std::string_view event) {
    const std::string_view word = ConsumeWord(rest);  // Zeros at the end are left out.
    const std::optional<uint64_t> count = word.empty() || word == "." ? 0 : ParseCount(word);
    if (!count) return lines_.Fail("expected a cost of %s, found %s", event, Quoted(word));
    return static_cast<double>(*count);
  }

  absl::StatusOr<double> ChosenCost(std::string_view rest) {
    for (size_t i = 0; i < event_ && !rest.empty(); ++i) ConsumeWord(rest);
    return ConsumeCount(rest, events_.chosen());
  }

  // Also adds the line to the dump's sums.
  absl::StatusOr<double> WeightedCost(std::string_view rest) {
    if (in_call_ && corrections_.is_return &&
        corrections_.is_return(objects_[object_], positions_[0].current))
      return 0;
    double cost = 0;
    double instructions = 0;
    for (const std::string& event : event_names_) {
      ASSIGN_OR_RETURN(double count, ConsumeCount(rest, event));
      if (event == "Ir") instructions = count;
      if (event == "sysCount" && corrections_.is_system_call && !in_call_) {
        count = corrections_.is_system_call(SpellingOf(function_), objects_[object_],
                                            positions_[0].current)
                    ? instructions
                    : 0;
      }
      // A call's total does not tell which of its indirect misses are real.
      if (count == 0 || (in_call_ && event == kIndirectMisses)) continue;
      if (const auto weight = weights_->find(event); weight != weights_->end())
        cost += count * weight->second;
      if (!in_call_) AddToSums(event, count);
    }
    return cost;
  }

  void AddToSums(const std::string& event, double count) {
    dump_.events[event] += count;
    if (event == kIndirectMisses) indirect_misses_.emplace_back(SpentHere(count), Here());
    if (event != "Ir" || line_position_ == 0) return;
    if (in_string_routine_) {
      dump_.events[std::string(kStringInstructions)] += count;
    } else {
      executed_[Here()] += count;
    }
  }

  absl::Status ReadCost(std::string_view line) {
    if (function_ == kNoId) return lines_.Fail("a cost with no fn= line before it");
    ConsumePlace(line);
    ASSIGN_OR_RETURN(const double cost,
                     weights_ != nullptr ? WeightedCost(line) : ChosenCost(line));
    NoteLine(SpentHere(cost), Here());
    if (std::exchange(in_call_, false)) {
      if (weights_ != nullptr) targets_[Here()].insert(callee_);
      const auto [entry, fresh] = calls_.try_emplace({function_, callee_}, graph_.calls.size());
      if (fresh) graph_.calls.push_back({function_, callee_});
      graph_.calls[entry->second].cost += cost;
    } else {
      graph_.functions[function_].self += cost;
    }
    return absl::OkStatus();
  }

  Place Here() const { return {object_, positions_.empty() ? 0 : positions_[0].current}; }

  Spent SpentHere(double cost) const {
    const uint64_t line =
        line_position_ < positions_.size() ? positions_[line_position_].current : 0;
    return {function_, in_call_ ? callee_ : kNoId, file_,
            static_cast<uint32_t>(line <= UINT32_MAX ? line : 0), cost};
  }

  // Lines only explain, so those past the limit are left out.
  void NoteLine(const Spent& spent, Place place) {
    if (spent.line == 0 || spent.file == kNoId || spent.cost == 0 || spent_.size() == limits::kRows)
      return;
    spent_.push_back(spent);
    if (weights_ != nullptr && line_position_ > 0) addresses_.push_back(place);
  }

  bool Recurs(const Spent& spent) const {
    return spent.callee != kNoId &&
           graph_.functions[spent.callee].row == graph_.functions[spent.function].row;
  }
  // Where a function first appears.
  struct Mention {
    uint32_t name;
    uint32_t object;
    size_t line;
  };
  // An address or a line.
  struct Position {
    uint64_t current;
    uint64_t own;  // Of the last cost that was not a call's.
  };
  using IndexByPair = absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t>;

  Input& input_;
  LineReader lines_;
  EventChoice events_;
  ProfileBuilder profile_;
  CallGraph graph_;
  CompressedNames names_;
  CompressedNames objects_;
  CompressedNames files_;
  std::vector<Spent> spent_;
  std::vector<Mention> mentions_;  // By function.
  IndexByPair functions_;          // By name and object.
  IndexByPair calls_;              // By caller and callee.
  absl::flat_hash_map<uint32_t, CallGraph::Function> by_name_;
  absl::flat_hash_map<uint32_t, RowId> unnamed_rows_;  // By object.

  // Only for ReadDump().
  const EventWeights* weights_ = nullptr;
  Corrections corrections_;
  std::vector<std::string> event_names_;
  absl::flat_hash_map<Place, double> executed_;
  std::vector<Place> addresses_;  // Of each in `spent_`.
  std::vector<std::pair<Spent, Place>> indirect_misses_;
  absl::flat_hash_map<Place, std::set<uint32_t>> targets_;  // The functions that each call reached.
  bool in_string_routine_ = false;
  Dump dump_;

  std::vector<Position> positions_ = {Position()};
  size_t line_position_ = 0;
  size_t event_count_ = 0;
  size_t event_ = 0;
  bool from_callgrind_ = false;
  std::string_view awaited_end_;
  bool ended_ = false;

  uint32_t object_ = kNoId;
  uint32_t function_ = kNoId;
  uint32_t function_file_ = kNoId;
  uint32_t file_ = kNoId;      // Another than the function's within inlined code.
  uint32_t own_file_ = kNoId;  // Of the last cost that was not a call's.
  bool follows_call_ = false;  // No cost or inlined file has come since that of a call.
  std::optional<uint32_t> callee_object_;
  uint32_t callee_ = kNoId;
  bool in_call_ = false;  // The next cost is that of a call.
};

}  // namespace

absl::StatusOr<Dump> ReadDump(Input& input, const EventWeights& weights,
                              const Corrections& corrections) {
  return Parser(input, {}).ReadDump(weights, corrections);
}

}  // namespace callgrind

bool IsCallgrind(std::string_view head) {
  bool has_events = false;
  while (!head.empty()) {
    const std::string_view line = ConsumeUntil(head, '\n');
    if (line.starts_with("# callgrind format") || line.starts_with("creator: callgrind"))
      return true;
    if (has_events && line.starts_with("fn=")) return true;
    has_events |= line.starts_with("events:");
  }
  return false;
}

absl::StatusOr<Run> ReadCallgrind(Input& input, const ReadOptions& options) {
  return callgrind::Parser(input, options).Read();
}

}  // namespace noworse
