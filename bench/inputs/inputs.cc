#include "inputs/inputs.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "inputs/generators.h"

namespace noworse::inputs {
namespace {

double NanosecondsOf(size_t index, size_t repetition, const Recipe& recipe) {
  const uint32_t usual = 1000 + Scramble(index, 0) % 900'000;
  const uint32_t noise =
      Scramble(index, 2 * repetition + (recipe.regressed ? 1 : 2)) % (usual / 30);
  return (usual + noise) * (recipe.regressed && index == kPlantedIndex ? 2 : 1);
}

// A source file of usual length in lcov, with a branch on every fifth line.
std::string CoveredLines(size_t index, bool regressed) {
  constexpr uint32_t kLines = 200;
  std::vector<std::string> lines;
  for (uint32_t line = 10; line < 10 + 2 * kLines; line += 2) {
    const uint32_t bits = Scramble(index, line);
    const uint32_t hits = bits % 7 == 0 || (regressed && line > kLines) ? 0 : 1 + bits % 300;
    lines.push_back(absl::StrFormat("DA:%d,%d", line, hits));
    if (line % 5 == 0)
      lines.push_back(absl::StrFormat("BRDA:%d,0,0,%d\nBRDA:%d,0,1,0", line, hits, line));
  }
  return Join(lines, "\n");
}

std::string Fill(std::string_view pattern, size_t index, size_t repetition, const Recipe& recipe) {
  const auto value_of = [&](std::string_view mark) {
    const uint32_t bits = Scramble(index, pattern.size());
    const uint32_t rise = recipe.regressed && index == kPlantedIndex ? 30 : 0;
    if (mark == "name") return NameAt(index);
    if (mark == "file") return absl::StrFormat("src/part%d.cc", index / 20);
    if (mark == "small") return std::to_string(1 + bits % 24 + rise);
    if (mark == "large") return std::to_string(1 + bits % 5000);
    if (mark == "rule") return rise > 0 ? std::string(kPlanted) : absl::StrFormat("R%d", bits % 24);
    if (mark == "lines") return CoveredLines(index, rise > 0);
    if (mark == "hex") return absl::StrFormat("%05x", 0xA + bits % 5000);
    if (mark == "covered") return std::string(rise > 0 ? "0" : "1");
    if (mark == "real") return absl::StrFormat("%.17g", 100 + bits / 70'001.0);
    if (mark == "unit") return std::string(recipe.unit.spelling);
    const double scale = mark == "time" ? recipe.unit.nanoseconds : mark == "seconds" ? 1e9 : 1;
    return absl::StrFormat("%.12g", NanosecondsOf(index, repetition, recipe) / scale);
  };
  std::string text(ConsumeUntil(pattern, '$'));
  while (!pattern.empty()) {
    const size_t length = std::ranges::find_if_not(pattern, IsLetter) - pattern.begin();
    text += value_of(pattern.substr(0, length));
    pattern.remove_prefix(length);
    text += ConsumeUntil(pattern, '$');
  }
  return text;
}

}  // namespace

uint32_t Scramble(size_t index, size_t salt) {
  uint64_t bits = (index + 1) * 0x9E37'79B9'7F4A'7C15 + salt * 0xD1B5'4A32'D192'ED03;
  bits = (bits ^ (bits >> 31)) * 0xBF58'476D'1CE4'E5B9;
  return static_cast<uint32_t>(bits >> 32);
}

std::string NameAt(size_t index) {
  if (index == kPlantedIndex) return std::string(kPlanted);
  constexpr std::array kWords = {"open",  "close",  "append", "rotate",  "resolve", "drain",
                                 "block", "header", "cursor", "segment", "table",   "key"};
  const auto word = [&](size_t salt) { return kWords[Scramble(index, salt) % kWords.size()]; };
  return absl::StrFormat("%s_%s_%x", word(1), word(2), index);
}

std::string Generated::Text() const { return Cat(opening, Join(items, between), closing); }

std::vector<std::string_view> Formats() {
  std::vector<std::string_view> formats;
  for (const Pattern& pattern : Patterns()) formats.push_back(pattern.format);
  for (const ProfileGenerator& profile : ProfileGenerators()) formats.push_back(profile.format);
  return formats;
}

Generated Generate(std::string_view format, const Recipe& recipe) {
  for (const ProfileGenerator& profile : ProfileGenerators()) {
    if (profile.format == format) return profile.generate(recipe);
  }
  const Pattern& pattern = *std::ranges::find(Patterns(), format, &Pattern::format);
  Generated file = {.opening = std::string(pattern.opening),
                    .between = std::string(pattern.between),
                    .closing = std::string(pattern.closing)};
  for (size_t i = 0; i < recipe.items * recipe.repetitions; ++i) {
    file.items.push_back(
        Fill(pattern.item, i / recipe.repetitions, i % recipe.repetitions, recipe));
  }
  return file;
}

std::string GenerateBytes(std::string_view format, size_t bytes) {
  constexpr size_t kTrialItems = 200;
  const size_t trial_bytes = Join(Generate(format, {.items = kTrialItems}).items, "").size();
  return Generate(format, {.items = bytes * kTrialItems / trial_bytes + 1}).Text();
}

}  // namespace noworse::inputs
