#include "gate/waiver_flags.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/text.h"

namespace noworse {
namespace {

bool NamesARule(const Config& config, std::string_view text) {
  const absl::StatusOr<Pattern> pattern = Pattern::Parse(text);
  return pattern.ok() && std::ranges::any_of(config.rules, [&](const Rule& rule) {
           return pattern->Matches(rule.id);
         });
}

absl::StatusOr<Pattern> PatternOfRules(const Config& config, std::string_view text) {
  ASSIGN_OR_RETURN(const Patterns parsed, ParsePatterns("--waive", {std::string(text)}));
  std::vector<std::string_view> ids;
  for (const Rule& rule : config.rules) {
    if (parsed[0].Matches(rule.id)) return parsed[0];
    ids.push_back(rule.id);
  }
  return Error("--waive: %s has no rule %s%s", config.path, Quoted(text), DidYouMean(text, ids));
}

// An id may hold a slash or a colon, so the whole text is tried as one first.
absl::StatusOr<Waiver> ParseWaiverFlag(const Config& config, std::string_view names) {
  const bool whole_id = std::ranges::count(config.rules, names, &Rule::id) > 0;
  std::string_view id = whole_id ? std::exchange(names, "") : ConsumeUntil(names, ':');
  Waiver waiver;
  if (!NamesARule(config, id) && Contains(id, "/") && !id.starts_with('/')) {
    const std::vector source = {std::string(ConsumeUntil(id, '/'))};
    if (const absl::Status known = config.Select(source).status(); !known.ok())
      return Error("--waive: %s", Message(known));
    ASSIGN_OR_RETURN(waiver.source, ParsePatterns("--waive", source));
  }
  ASSIGN_OR_RETURN(waiver.rule, PatternOfRules(config, id));
  if (names.empty()) return waiver;
  ASSIGN_OR_RETURN(waiver.match, ParsePatterns("--waive", {std::string(names)}));
  return waiver;
}

}  // namespace

absl::StatusOr<std::vector<Waiver>> WithWaiverFlags(const Config& config,
                                                    const std::vector<std::string>& flags,
                                                    const std::string& reason) {
  if (flags.empty() != Trim(reason).empty())
    return Error("--waive [SOURCE/]RULE[:GLOB] and --reason TEXT go together");
  std::vector<Waiver> waivers = config.waivers;
  for (const std::string& flag : flags) {
    ASSIGN_OR_RETURN(waivers.emplace_back(), ParseWaiverFlag(config, flag));
    waivers.back().reason = reason;
  }
  return waivers;
}

}  // namespace noworse
