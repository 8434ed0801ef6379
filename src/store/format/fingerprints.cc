#include "store/format/fingerprints.h"

#include <absl/strings/escaping.h>

#include "model/source_lines.h"

namespace noworse {

static_assert(kFingerprintBits == 24);

std::string FingerprintsAsText(std::span<const uint32_t> fingerprints) {
  std::string bytes;
  for (const uint32_t each : fingerprints) {
    for (const int shift : {16, 8, 0}) bytes += static_cast<char>(each >> shift);
  }
  return absl::Base64Escape(bytes);
}

std::optional<std::vector<uint32_t>> ParseFingerprints(std::string_view text) {
  std::string bytes;
  if (!absl::Base64Unescape({text.data(), text.size()}, &bytes) || bytes.size() % 3 != 0)
    return std::nullopt;
  std::vector<uint32_t> fingerprints(bytes.size() / 3);
  for (size_t i = 0; i < bytes.size(); ++i)
    fingerprints[i / 3] = (fingerprints[i / 3] << 8) | static_cast<unsigned char>(bytes[i]);
  return fingerprints;
}

}  // namespace noworse
