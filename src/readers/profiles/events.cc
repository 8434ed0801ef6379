#include "readers/profiles/events.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace noworse {
namespace {

bool IsEventWithModifiers(std::string_view event, std::string_view wanted) {
  if (!ConsumePrefix(event, wanted)) return false;
  if (event.empty() || event.starts_with('/')) return true;  // "cpu-clock/freq=99/".
  return (ConsumePrefix(event, ":") || wanted.ends_with('/')) &&
         event.find_first_not_of("ukhIGHpPSDWebR") == std::string_view::npos;
}

}  // namespace

bool EventChoice::Consider(std::string_view event) {
  constexpr size_t kMostListed = 20;
  if (!made_ && (wanted_.empty() || event.empty() || IsEventWithModifiers(event, wanted_))) {
    chosen_ = event;
    return made_ = true;
  }
  if (others_.size() < kMostListed) others_.Intern(event);
  return false;
}

EventChoice EventChoice::Fork() const {
  EventChoice fork = *this;
  fork.skipped_ = 0;
  return fork;
}

void EventChoice::Merge(const EventChoice& fork) {
  for (uint32_t id = 0; id < fork.others_.size(); ++id) Consider(fork.others_[id]);
  skipped_ += fork.skipped_;
}

size_t EventChoice::AcceptOneOf(std::span<const std::string_view> events) {
  size_t accepted = events.size();
  for (size_t i = 0; i < events.size(); ++i) {
    if (Accepts(events[i])) accepted = std::min(accepted, i);
  }
  return accepted;
}

absl::Status EventChoice::Conclude(std::string_view path, RunBuilder& run) const {
  std::vector<std::string> others;
  others.reserve(others_.size());
  for (uint32_t id = 0; id < others_.size(); ++id) others.push_back(Quoted(others_[id]));
  if (!made_ && !others.empty()) {
    return Error("%s:1: no samples of the event %s; give --event one of %s", path, Quoted(wanted_),
                 Join(others, ", "));
  }
  if (chosen_.empty() && !wanted_.empty()) {
    run.Warn(Cat(path, ": the file does not name its event, so it may not be ", Quoted(wanted_)));
  }
  if (skipped_ > 0 && !others.empty()) {
    run.Warn(Cat(path, ": read the event ", Quoted(chosen_), " and skipped ",
                 Counted(static_cast<size_t>(std::min(skipped_, 1e18)), "sample"), " of ",
                 Join(others, ", "), "; --event picks another"));
  }
  return absl::OkStatus();
}

}  // namespace noworse
