#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <ostream>
#include <string>
#include <thread>

#include "io/bytes.h"

// Tells a waiting user what noworse is doing.
namespace noworse {

// A line on a terminal's standard error, which appears once the work has taken a second and is
// wiped when the object goes. Nothing else may write to the stream in between.
class Progress {
 public:
  Progress(std::ostream& err, bool is_terminal, std::string activity);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void Set(std::string activity);
  // As Set(), and where there is no terminal it prints the activity as a line of its own.
  void Announce(const std::string& activity);
  // As Announce(), but for what changes often: a log gets a line only every 20 seconds.
  void Update(const std::string& activity);
  // Counts the source's bytes towards the line. It must not outlive this object.
  ByteSourcePtr Watch(ByteSourcePtr source);

 private:
  void Draw();

  std::ostream& err_;
  std::atomic<uint64_t> bytes_read_ = 0;
  std::atomic<uint64_t> bytes_expected_ = 0;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::string activity_;
  std::chrono::steady_clock::time_point announced_ = std::chrono::steady_clock::now();
  bool done_ = false;
  std::thread thread_;
};

// "40 s" or "12 min", rounded up.
std::string RoughTime(double seconds);

}  // namespace noworse
