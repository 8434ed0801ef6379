#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

// Looks at the instructions of programs and libraries on disk.
namespace noworse {

// It knows the instructions of x86-64 and ARM64, in ELF files. A file that cannot be read has none.
class MachineCode {
 public:
  bool IsSystemCall(std::string_view path, uint64_t address);
  bool IsReturn(std::string_view path, uint64_t address);

 private:
  bool Is(std::string_view on_x86, std::string_view on_arm, std::string_view path,
          uint64_t address);

  std::map<std::string, std::string, std::less<>> files_;
};

}  // namespace noworse
