#include "io/proc.h"

#include <absl/strings/str_cat.h>
#include <dirent.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <span>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "base/text.h"

namespace noworse {
namespace {

std::vector<std::string> NumberedEntries(const std::string& folder) {
  std::vector<std::string> names;
  DIR* entries = opendir(folder.c_str());
  if (entries == nullptr) return names;
  while (const dirent* entry = readdir(entries)) {
    if (AllDigits(entry->d_name)) names.emplace_back(entry->d_name);
  }
  closedir(entries);
  return names;
}

// The fields of a process's "stat" from its state on.
std::istringstream StatOf(const std::string& process) {
  std::string line;
  std::getline(std::ifstream(Cat("/proc/", process, "/stat")), line);
  return std::istringstream(line.substr(line.rfind(')') + 1));
}

Schedule ScheduleIn(const std::string& folder) {
  Schedule schedule;
  std::ifstream(Cat(folder, "/schedstat")) >> schedule.cpu >> schedule.queued >> schedule.turns;
  return schedule;
}

}  // namespace

Schedule ScheduleOf(pid_t process) { return ScheduleIn(absl::StrCat("/proc/", process)); }

void ThreadWatch::Look(pid_t process, double wall) {
  constexpr double kLeastPartOfCpu = 0.05;
  const std::string folder = absl::StrCat("/proc/", process, "/task/");
  std::vector<Schedule> threads;
  double all = 0;
  for (const std::string& name : NumberedEntries(folder))
    all += threads.emplace_back(ScheduleIn(Cat(folder, name))).cpu;
  // The threads vanish one by one as the process ends.
  if (threads.empty() || all < cpu_) return;
  cpu_ = all;
  const auto housekeeping = [&](const Schedule& each) {
    return each.cpu < kLeastPartOfCpu * all ? each.turns : 0;
  };
  if (const auto keeper = std::ranges::max_element(threads, {}, housekeeping);
      housekeeping(*keeper) > 0)
    threads.erase(keeper);
  ThreadUsage look = {wall, wall};
  for (const Schedule& thread : threads) look.idle -= thread.cpu + thread.queued;
  looks_.push_back(look);
}

// The kernel books a wait for a core only when it ends, so one look may take it for idleness. Each
// end is therefore the best of several.
ThreadUsage ThreadWatch::usage() const {
  constexpr size_t kLooksAtAnEnd = 6;
  const size_t count = std::min(kLooksAtAnEnd, looks_.size() / 4);
  if (count == 0) return {};
  const auto best = [&](size_t end) {
    return std::ranges::min(std::span(looks_).subspan(end - count, count), {}, &ThreadUsage::idle);
  };
  const ThreadUsage middle = best(looks_.size() / 2);
  const ThreadUsage last = best(looks_.size());
  return {last.wall - middle.wall, std::max(0.0, last.idle - middle.idle)};
}

double AwaitSleep(pid_t process) {
  constexpr int kMostLooks = 5000;
  for (int look = 0; look < kMostLooks; ++look) {
    char state = 'S';
    StatOf(absl::StrCat(process)) >> state;
    if (state != 'R' && state != 'D') break;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return ScheduleOf(process).queued;
}

bool HasFollowers(pid_t group) {
  return std::ranges::any_of(NumberedEntries("/proc"), [&](const std::string& name) {
    char state = 'Z';
    pid_t parent = 0;
    pid_t its_group = 0;
    StatOf(name) >> state >> parent >> its_group;
    return its_group == group && state != 'Z' && state != 'X' && name != absl::StrCat(group);
  });
}

}  // namespace noworse
