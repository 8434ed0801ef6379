#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

// Looks at the instructions of programs and libraries on disk.
namespace noworse {

class MachineCode {
 public:
  // Whether the instruction at this address of the ELF file enters the kernel. It knows the
  // instructions of x86-64 and ARM64. A file that cannot be read has none.
  bool IsSystemCall(std::string_view path, uint64_t address);

 private:
  std::map<std::string, std::string, std::less<>> files_;
};

}  // namespace noworse
