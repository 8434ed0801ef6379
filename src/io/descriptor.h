#pragma once

#include <unistd.h>

// Owns a file descriptor.
namespace noworse {

class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { Reset(); }

  int get() const { return number_; }
  bool open() const { return number_ >= 0; }
  void Reset(int number = -1) {
    if (open()) close(number_);
    number_ = number;
  }

 private:
  int number_ = -1;
};

}  // namespace noworse
