#pragma once

#include <cstddef>
#include <cstdint>

// Bounds on input, far above real use, past which a file is refused. docs/formats.md lists them.
namespace noworse::limits {

inline constexpr size_t kMiB = size_t{1} << 20;

inline constexpr size_t kLineBytes = 16 * kMiB;
inline constexpr size_t kDocumentBytes = 256 * kMiB;  // Formats read whole: JSON, XML, pprof.
inline constexpr uint64_t kDecompressedBytes = uint64_t{8192} * kMiB;
// Past kFreelyDecompressedBytes, data may be at most kCompressionRatio times its compressed size.
inline constexpr uint64_t kFreelyDecompressedBytes = 256 * kMiB;
inline constexpr uint64_t kCompressionRatio = 200;
inline constexpr size_t kNesting = 10'000;
inline constexpr size_t kStackDepth = 100'000;
inline constexpr size_t kCallTreeNodes = 20'000'000;
inline constexpr size_t kRows = 10'000'000;
inline constexpr size_t kMetrics = 4'000;
inline constexpr size_t kCells = 60'000'000;  // Rows times metrics.
inline constexpr size_t kSamples = 20'000'000;
inline constexpr size_t kProbes = 60'000'000;  // The lines and branches of a coverage report.
inline constexpr size_t kFindings = 5'000'000;
inline constexpr size_t kFlaws = 1'000'000;
inline constexpr size_t kNameBytes = 400 * kMiB;  // All names of one run together.
inline constexpr size_t kYamlBytes = 1 * kMiB;

}  // namespace noworse::limits
