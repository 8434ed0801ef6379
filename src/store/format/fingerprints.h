#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Fingerprints as a baseline's text: four characters of Base64 each, end to end.
namespace noworse {

std::string FingerprintsAsText(std::span<const uint32_t> fingerprints);
std::optional<std::vector<uint32_t>> ParseFingerprints(std::string_view text);

}  // namespace noworse
