#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "model/names.h"
#include "model/run_builder.h"

// Picks one event of a recording, since events are never added together: the one that the user
// named, with or without perf's modifiers ("cycles" for "cycles:ppp"), or else the first.
namespace noworse {

class EventChoice {
 public:
  explicit EventChoice(std::string_view wanted) : wanted_(wanted) {}

  // Whether `event` is the chosen one; the first that fits becomes so.
  bool Accepts(std::string_view event) { return (made_ && event == chosen_) || Consider(event); }
  // The same for events that come side by side. Returns the index, or the count if none fits.
  size_t AcceptOneOf(std::span<const std::string_view> events);
  void CountSkipped(double samples) { skipped_ += samples; }

  bool is_made() const { return made_; }
  // The same choice, for a later part of the file, and what that part went on to skip.
  EventChoice Fork() const;
  void Merge(const EventChoice& fork);

  // Empty when the file names no event.
  const std::string& chosen() const { return chosen_; }

  // An error if the file lacks the event that was named. Warns of samples that were skipped.
  absl::Status Conclude(std::string_view path, RunBuilder& run) const;

 private:
  bool Consider(std::string_view event);

  std::string wanted_;
  std::string chosen_;
  bool made_ = false;
  NameTable others_;
  double skipped_ = 0;
};

}  // namespace noworse
