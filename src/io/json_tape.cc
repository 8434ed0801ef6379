#include "io/json_tape.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <bit>

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/lines.h"
#include "io/scan.h"

namespace noworse::json_tape {

constexpr size_t kMostValues = limits::kCells;
// RapidJSON's recursive parser is the faster one. Past this depth the one that needs no stack runs.
constexpr size_t kDeepestRecursion = 100;

// A stream for RapidJSON's in-situ mode that leaves the text as it is, so that lines can be counted
// and a parse tried again. A string is then reported as it is spelled, escapes and all. With
// RapidJSON's own MemoryStream, a whole run on Google Benchmark's JSON is 30% slower.
struct ReadOnlyStream {
  using Ch = char;

  Ch Peek() const { return *at; }
  Ch Take() { return *at++; }
  size_t Tell() const { return at - text; }

  // RapidJSON calls this at the start of a string or a number. Nothing is copied, so plain text can
  // be skipped.
  [[gnu::always_inline]] Ch* PutBegin() {
    Ch* const start = at;
    if (start == text || start[-1] != '"') return start;
    uint32_t stops = 0;
    for (; stops == 0; at += stops == 0 ? scan::kBlock : std::countr_zero(stops)) {
      stops = scan::Equal(at, '"') | scan::Equal(at, '\\') | scan::Equal(at, '\n') |
              scan::Equal(at, '\0');
    }
    *escaped = *at == '\\';
    return start;
  }
  void Put(Ch /*unused*/) {}
  void Flush() {}
  size_t PutEnd(const Ch* start) const { return at - start; }

  Ch* text;
  Ch* at;
  bool* escaped;  // Whether the last string has escapes.
};

// Found by argument-dependent look-up, in place of RapidJSON's loop over single bytes.
[[gnu::always_inline]] inline void SkipWhitespace(ReadOnlyStream& stream) {
  char* at = stream.at;
  while (IsSpace(*at)) {
    ++at;
    if (*at == ' ') at += std::countr_one(scan::Equal(at, ' '));
  }
  stream.at = at;
}

class StringCollector : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, StringCollector> {
 public:
  explicit StringCollector(std::string& out) : out_(out) {}
  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    out_.append(text, length);
    return true;
  }

 private:
  std::string& out_;
};

// Gives a word for a number that is not finite the spelling that RapidJSON knows, in place.
bool RespellWord(char* word, size_t length) {
  for (const std::string_view known : {"NaN", "Inf", "Infinity"}) {
    const std::string_view found(word, length);
    if (found == known || !EqualsIgnoreCase(found, known)) continue;
    std::ranges::copy(known, word);
    return true;
  }
  return false;
}

// Respells the words of the document at `at`, outside its strings. False if none needed it.
bool RespellNonFinite(char* at) {
  bool changed = false;
  bool in_string = false;
  size_t depth = 0;
  do {
    if (in_string) {
      if (*at == '\n') break;
      in_string = *at != '"';
      if (*at == '\\' && at[1] != '\0') ++at;
    } else if (IsLetter(*at)) {
      char* const word = at;
      while (IsLetter(at[1])) ++at;
      changed |= RespellWord(word, at + 1 - word);
    } else {
      in_string = *at == '"';
      if (*at == '{' || *at == '[') ++depth;
      if (*at == '}' || *at == ']') --depth;
    }
  } while (*++at != '\0' && depth > 0);
  return changed;
}

bool StartsWithNonFinite(std::string_view text) {
  const std::string_view word = text.substr(0, 3);
  return EqualsIgnoreCase(word, "nan") || EqualsIgnoreCase(word, "inf");
}

}  // namespace noworse::json_tape

template <>
struct rapidjson::StreamTraits<noworse::json_tape::ReadOnlyStream> {
  enum : uint8_t { copyOptimization = 1 };  // NOLINT(readability-identifier-naming)
};

namespace noworse {

// RapidJSON's handler.
class JsonTape::Recorder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Recorder> {
 public:
  Recorder(JsonTape& tape, size_t offset, size_t deepest)
      : tape_(tape),
        deepest_(deepest),
        stream_{tape.text_.data(), tape.text_.data() + offset, &escaped_} {
    tape.nodes_.clear();
    tape.unescaped_.clear();
    tape.unescaped_ends_.clear();
    tape.repeated_.reset();
  }

  template <unsigned kMoreFlags>
  Outcome Record() {
    constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseStopWhenDoneFlag |
                                rapidjson::kParseNanAndInfFlag |
                                rapidjson::kParseNumbersAsStringsFlag | kMoreFlags;
    rapidjson::Reader reader;
    const rapidjson::ParseResult result = reader.Parse<kFlags>(stream_, *this);
    if (!result.IsError()) return {.offset = stream_.Tell()};
    const size_t offset = std::min(result.Offset(), tape_.size_);
    if (!passed_limit_.empty()) return {offset, passed_limit_};
    std::string_view sentence = rapidjson::GetParseError_En(result.Code());
    ConsumeSuffix(sentence, ".");
    return {offset, Cat(Lower(sentence.substr(0, 1)), sentence.substr(1))};
  }
  bool is_at_deepest() const { return open_.size() == deepest_; }

  bool Null() { return PushWord(JsonType::kNull, "null"); }
  bool Bool(bool value) {
    return value ? PushWord(JsonType::kTrue, "true") : PushWord(JsonType::kFalse, "false");
  }
  bool RawNumber(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    return Push(JsonType::kNumber, text, length);
  }
  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    return escaped_ ? PushEscaped(text) : Push(JsonType::kString, text, length);
  }
  bool StartObject() { return Open(JsonType::kObject); }
  bool StartArray() { return Open(JsonType::kArray); }
  bool EndObject(rapidjson::SizeType /*count*/) { return Close(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return Close(); }

 private:
  [[gnu::always_inline]] bool Push(JsonType type, const char* at, size_t size) {
    if (tape_.nodes_.size() == json_tape::kMostValues) {
      return PassLimit(json_tape::kMostValues, "values");
    }
    tape_.nodes_.push_back({static_cast<uint32_t>(at - stream_.text), static_cast<uint32_t>(size),
                            static_cast<uint32_t>(type)});
    return true;
  }

  bool PushWord(JsonType type, std::string_view word) {
    return Push(type, stream_.at - word.size(), word.size());
  }

  bool PushEscaped(const char* text) {
    json_tape::StringCollector collector(tape_.unescaped_);
    rapidjson::StringStream quoted(text - 1);
    unescaper_.Parse<rapidjson::kParseStopWhenDoneFlag>(quoted, collector);
    tape_.unescaped_ends_.push_back(static_cast<uint32_t>(tape_.unescaped_.size()));
    return Push(JsonType::kEscapedString, text, tape_.unescaped_ends_.size() - 1);
  }

  bool Open(JsonType type) {
    if (is_at_deepest()) return PassLimit(deepest_, "levels of nesting");
    open_.push_back(tape_.nodes_.size());
    return Push(type, stream_.at, 0);
  }

  bool Close() {
    const size_t index = open_.back();
    tape_.nodes_[index].size = tape_.nodes_.size() - index - 1;
    open_.pop_back();
    if (open_.size() == 2 && tape_.take_item_ && IsStreamed(open_.back())) HandOver(index);
    return true;
  }

  // Whether a member of the root is the array whose items are handed over.
  bool IsStreamed(uint32_t index) const {
    return tape_.type(0) == JsonType::kObject && tape_.type(index) == JsonType::kArray &&
           tape_.Text(index - 1) == tape_.streamed_key_;
  }

  void HandOver(uint32_t item) {
    if (tape_.nodes_[item].offset > tape_.streamed_offset_) {
      tape_.streamed_offset_ = tape_.nodes_[item].offset;
      tape_.take_item_(item);
    }
    tape_.nodes_.resize(item);
  }

  [[gnu::cold]] bool PassLimit(size_t limit, std::string_view what) {
    passed_limit_ = Cat("more than ", WithThousands(limit), " ", what, ", which is the limit");
    return false;
  }

  JsonTape& tape_;
  size_t deepest_;
  bool escaped_ = false;
  json_tape::ReadOnlyStream stream_;
  rapidjson::Reader unescaper_;
  std::vector<size_t> open_;
  std::string passed_limit_;
};

JsonTape::JsonTape(std::string path, std::string text)
    : path_(std::move(path)), size_(text.size()), text_(std::move(text)) {
  text_.append(scan::kBlock, '\0');
  constexpr size_t kUsualBytesPerNode = 8;
  ReserveLarge(nodes_, size_ / kUsualBytesPerNode);
}

JsonTape::Outcome JsonTape::Parse(size_t offset) {
  Outcome outcome = ParseAsSpelled(offset);
  if (outcome.fault.empty()) return outcome;
  // The parser stops within the word's first three letters.
  size_t word = outcome.offset;
  while (word > offset && IsLetter(text_[word - 1])) --word;
  if (json_tape::StartsWithNonFinite(source().substr(word)) &&
      json_tape::RespellNonFinite(text_.data() + offset)) {
    return ParseAsSpelled(offset);
  }
  return outcome;
}

JsonTape::Outcome JsonTape::ParseAsSpelled(size_t offset) {
  Recorder shallow(*this, offset, json_tape::kDeepestRecursion);
  Outcome outcome = shallow.Record<rapidjson::kParseNoFlags>();
  if (!shallow.is_at_deepest()) return outcome;
  return Recorder(*this, offset, limits::kNesting).Record<rapidjson::kParseIterativeFlag>();
}

std::string_view JsonTape::Unescaped(uint32_t number) const {
  const uint32_t begin = number == 0 ? 0 : unescaped_ends_[number - 1];
  return std::string_view(unescaped_).substr(begin, unescaped_ends_[number] - begin);
}

std::string JsonTape::PlaceOfByte(size_t offset) const {
  return Cat(path_, ":", std::to_string(LineOfByte(offset)));
}

size_t JsonTape::LineOfByte(size_t offset) const {
  // Lines are counted once a page, or a file full of flaws would take quadratic time.
  constexpr size_t kPage = 512;
  if (lines_before_page_.empty()) lines_before_page_.push_back(0);
  while (lines_before_page_.size() <= offset / kPage) {
    const std::string_view page = source().substr((lines_before_page_.size() - 1) * kPage);
    lines_before_page_.push_back(lines_before_page_.back() + LineAt(page, kPage) - 1);
  }
  return lines_before_page_[offset / kPage] +
         LineAt(source().substr(offset - offset % kPage), offset % kPage);
}

}  // namespace noworse
