#include "model/shard.h"

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

namespace noworse {

std::optional<Shard> Shard::Parse(std::string_view text) {
  Shard shard;
  const bool is_sound = RE2::FullMatch(text, R"((\d{1,4})/(\d{1,4}))", &shard.number, &shard.count);
  return is_sound && shard.number >= 1 && shard.number <= shard.count ? std::optional(shard)
                                                                      : std::nullopt;
}

std::string Shard::Text() const { return absl::StrCat(number, "/", count); }

}  // namespace noworse
