#include "base/text.h"

#include <algorithm>
#include <numeric>

#include "base/utf8.h"

namespace noworse {
namespace {

char LowerAscii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

bool AllDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, IsDigit);
}

bool EqualsIgnoreCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, LowerAscii, LowerAscii);
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), LowerAscii);
  return lower;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> Words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view word = ConsumeWord(text); !word.empty(); word = ConsumeWord(text)) {
    words.push_back(word);
  }
  return words;
}

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  if (from.empty()) return std::string(text);
  std::string replaced;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string CatPieces(std::initializer_list<std::string_view> pieces) { return Join(pieces, ""); }

std::string WithThousands(size_t count) {
  std::string digits = std::to_string(count);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string Counted(size_t count, std::string_view singular, std::string_view plural) {
  if (count != 1 && !plural.empty()) return Cat(WithThousands(count), " ", plural);
  return Cat(WithThousands(count), " ", singular, count == 1 ? "" : "s");
}

std::string Quoted(std::string_view text) {
  constexpr size_t kMostBytes = 100;
  const std::string_view shown = Utf8Prefix(text, kMostBytes);
  return Cat("\"", Printable(shown), shown.size() < text.size() ? "…\"" : "\"");
}

std::string NaturalKey(std::string_view name) {
  constexpr size_t kWidth = 24;
  std::string key;
  for (size_t at = 0; at < name.size();) {
    size_t end = at;
    while (end < name.size() && IsDigit(name[end])) ++end;
    if (end > at) key.append(kWidth - std::min(kWidth, end - at), '0');
    end = std::max(end, at + 1);
    key += name.substr(at, end - at);
    at = end;
  }
  return Cat(key, std::string_view("\0", 1), name);
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 0; i < a.size(); ++i) {
    size_t diagonal = row[0];
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t substituted = diagonal + (LowerAscii(a[i]) == LowerAscii(b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({substituted, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

std::string DidYouMean(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr size_t kLongestWord = 200;
  if (word.size() > kLongestWord) return "";
  size_t best = std::clamp<size_t>(word.size() / 3, word.size() > 3 ? 2 : 1, 4) + 1;
  std::string_view nearest;
  for (const std::string_view candidate : candidates) {
    if (candidate == word || candidate.size() >= word.size() + best ||
        word.size() >= candidate.size() + best) {
      continue;
    }
    if (const size_t distance = EditDistance(word, candidate); distance < best) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? "" : Cat("; did you mean ", Quoted(nearest), "?");
}

}  // namespace noworse
