#pragma once

#include <span>
#include <string_view>

// A file compiled into the binary by noworse_embed() in CMake.
namespace noworse {

struct EmbeddedFile {
  std::string_view name;  // Without its folder.
  std::string_view text;
};

}  // namespace noworse
