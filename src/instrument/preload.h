#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "io/job.h"

// Has a program load one of the libraries of src/preload, which are compiled into noworse.
namespace noworse {

class Preload {
 public:
  // Writes the library, such as "ledger.so", into the folder.
  static absl::StatusOr<Preload> Write(std::string_view name, const std::string& folder);
  // It comes before any that the user preloads. A static program ignores it.
  void AddTo(Job& job) const;

 private:
  std::string path_;
};

}  // namespace noworse
