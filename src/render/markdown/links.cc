#include "render/markdown/links.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "io/files.h"

namespace noworse::markdown {

std::string AddressOf(const Location& place, const Report& report,
                      const std::string& files_address) {
  const std::string path = JoinPath(report.folder, place.file);
  if (files_address.empty() || place.file.empty() || path.starts_with('/') ||
      Contains(path, "..") || report.head.empty() || !std::ranges::all_of(report.head, IsHexDigit))
    return "";
  std::string address = Cat(files_address, report.head, "/");
  for (const char c : path) {
    const bool is_plain = IsLetter(c) || IsDigit(c) || Contains("/._-", {&c, 1});
    address +=
        is_plain ? std::string(1, c) : absl::StrFormat("%%%02X", static_cast<unsigned char>(c));
  }
  if (place.line > 0) address += Cat("#L", std::to_string(place.line));
  if (place.last_line > place.line) address += Cat("-L", std::to_string(place.last_line));
  return address;
}

}  // namespace noworse::markdown
