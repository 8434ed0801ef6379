#include "instrument/machine_code.h"

#include <elf.h>

#include <cstring>

#include "io/files.h"

namespace noworse {
namespace {

// All zeros if the file ends too soon.
template <typename Header>
Header HeaderAt(std::string_view file, uint64_t offset) {
  Header header = {};
  if (offset <= file.size() && sizeof header <= file.size() - offset)
    std::memcpy(&header, file.data() + offset, sizeof header);
  return header;
}

}  // namespace

using std::string_view_literals::operator""sv;

bool MachineCode::IsSystemCall(std::string_view path, uint64_t address) {
  return Is("\x0f\x05"sv, "\x01\x00\x00\xd4"sv, path, address);
}

bool MachineCode::IsReturn(std::string_view path, uint64_t address) {
  return Is("\xc3"sv, "\xc0\x03\x5f\xd6"sv, path, address);
}

bool MachineCode::Is(std::string_view on_x86, std::string_view on_arm, std::string_view path,
                     uint64_t address) {
  auto found = files_.find(path);
  if (found == files_.end())
    found = files_.emplace(path, ReadFile(std::string(path)).value_or("")).first;
  const std::string_view file = found->second;
  const auto elf = HeaderAt<Elf64_Ehdr>(file, 0);
  const std::string_view bytes = elf.e_machine == EM_AARCH64 ? on_arm : on_x86;
  for (uint64_t i = 0; i < elf.e_phnum; ++i) {
    const auto segment = HeaderAt<Elf64_Phdr>(file, elf.e_phoff + i * elf.e_phentsize);
    if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_filesz) continue;
    const uint64_t offset = segment.p_offset + address - segment.p_vaddr;
    return offset < file.size() && file.substr(offset).starts_with(bytes);
  }
  return false;
}

}  // namespace noworse
