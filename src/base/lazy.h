#pragma once

#include <atomic>
#include <mutex>
#include <optional>

// A part of a constant object that is costly and often not needed.
namespace noworse {

template <typename T>
class Lazy {
 public:
  // The first call stores what `make` returns. May be called from several threads.
  template <typename Make>
  const T& Get(const Make& make) const {
    if (!made_.load(std::memory_order_acquire)) MakeOnce(make);
    return *value_;
  }

 private:
  template <typename Make>
  [[gnu::noinline]] void MakeOnce(const Make& make) const {
    const std::lock_guard guard(mutex_);
    if (!value_) value_.emplace(make());
    made_.store(true, std::memory_order_release);
  }

  mutable std::atomic<bool> made_ = false;
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace noworse
