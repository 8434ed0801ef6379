#pragma once

#include <cstdint>
#include <string_view>

namespace noworse {

// The checksum of zip and gzip, which is the same on every machine and in every release.
uint32_t Crc32(std::string_view bytes);

}  // namespace noworse
