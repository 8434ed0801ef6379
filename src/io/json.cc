#include "io/json.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "base/limits.h"
#include "base/text.h"
#include "io/numbers.h"

namespace noworse {
namespace {

constexpr std::string_view kMoreFollows = "more of it follows the document's end";

// Past the "window.NAME =" with which a script holds a document.
std::string_view SkipScriptAssignment(std::string_view text) {
  std::string_view rest = text;
  if (!ConsumePrefix(rest, "window.")) return text;
  while (!rest.empty() && (IsLetter(rest[0]) || rest[0] == '_')) rest.remove_prefix(1);
  rest = TrimLeft(rest);
  return ConsumePrefix(rest, "=") ? TrimLeft(rest) : text;
}

absl::Status Invalid(const JsonTape& tape, const JsonTape::Outcome& outcome) {
  const std::string_view source = TrimRight(tape.source());
  if (outcome.offset >= source.size()) {
    return Error("%s: the JSON is cut off; check that the command that writes it finished",
                 tape.PlaceOfByte(source.size()));
  }
  std::string_view found = source.substr(outcome.offset);
  return Error("%s: not valid JSON at %s: %s", tape.PlaceOfByte(outcome.offset),
               Quoted(ConsumeUntil(found, '\n')), outcome.fault);
}

// Walks the documents of a text, and the log between them.
class JsonWalk {
 public:
  JsonWalk(JsonTape& tape, std::string_view key) : tape_(tape), key_(key), rest_(tape.source()) {}

  // Parses the next document that has the key. False at the end.
  absl::StatusOr<bool> Next() {
    while (true) {
      const std::string_view from = SkipToJson(rest_);
      const std::string_view log = rest_.substr(0, rest_.size() - from.size());
      if (const auto stray = AfterJsonKey(log, key_)) {
        return Error("%s: %s stands outside any JSON document; the start of one is missing",
                     tape_.PlaceOfByte(OffsetOf(*stray)), Quoted(key_));
      }
      if (from.empty()) return false;
      rest_ = from;
      ASSIGN_OR_RETURN(const bool wanted, ConsumeDocument());
      if (wanted) return true;
    }
  }

 private:
  size_t OffsetOf(std::string_view text) const { return text.data() - tape_.source().data(); }

  absl::StatusOr<bool> ConsumeDocument() {
    const size_t start = OffsetOf(rest_);
    const JsonTape::Outcome outcome = tape_.Parse(start);
    const std::string_view document = rest_.substr(0, outcome.offset - start);
    if (!outcome.fault.empty()) {
      const std::string_view line = ConsumeUntil(rest_, '\n');
      const bool is_log =
          document.size() <= line.size() && !HasJsonKey(line, key_) && !TrimLeft(rest_).empty();
      if (is_log) return false;
      return Invalid(tape_, outcome);
    }
    rest_.remove_prefix(document.size());
    if (!HasJsonKey(document, key_)) return false;
    const std::string_view next = TrimLeft(rest_);
    if (!next.empty() && Contains(",:]}\"", next.substr(0, 1))) {
      return Invalid(tape_, {OffsetOf(next), std::string(kMoreFollows)});
    }
    return true;
  }

  JsonTape& tape_;
  std::string_view key_;
  std::string_view rest_;
};

absl::Status CheckJsonSize(std::string_view path, std::string_view text) {
  if (text.size() <= limits::kDocumentBytes) return absl::OkStatus();
  return Error("%s: over %d MiB, which is the limit for JSON", path,
               limits::kDocumentBytes / limits::kMiB);
}

// A repeated key is reported rather than the visitor's own error, which it may have caused.
absl::Status VisitValue(const JsonTape& tape, uint32_t index, std::string_view key,
                        const JsonVisitor& visit) {
  const absl::Status visited = visit(Json(tape, index, key));
  const std::optional<uint32_t> value = tape.repeated();
  return value ? Json(tape, *value, tape.Text(*value - 1)).Repeated() : visited;
}

// Has the tape hand the items of the root's array `key` to `visit`, if that is set, up to the first
// error. The last two arguments must outlive the parsing.
void StreamItems(JsonTape& tape, std::string_view key, const JsonVisitor& visit,
                 absl::Status& status) {
  if (!visit) return;
  tape.Stream(key, [&tape, key, &visit, &status](uint32_t index) {
    if (status.ok()) status = VisitValue(tape, index, key, visit);
  });
}

}  // namespace

Json Json::operator[](std::string_view key) const {
  Json found(*tape_, index_, key);
  found.missing_ = true;
  if (!is_object()) return found;
  for (const Json member : JsonRange(*tape_, index_, key_)) {
    if (member.key_ != key) continue;
    if (!found.missing_) tape_->NoteRepeated(member.index_);
    found = member;
  }
  return found;
}

absl::StatusOr<double> Json::Number() const {
  const std::string_view spelling = is_number() ? tape_->Text(index_) : Trim(text());
  if (const std::optional<double> value = ParseNumber(spelling)) return *value;
  return Expected("a number");
}

absl::StatusOr<std::string_view> Json::String() const {
  if (!is_string()) return Expected("a string");
  return tape_->Text(index_);
}

absl::StatusOr<JsonRange> Json::Items() const {
  if (!is_array()) return Expected("an array");
  return JsonRange(*tape_, index_, key_);
}

absl::StatusOr<JsonRange> Json::Members() const {
  if (!is_object()) return Expected("an object");
  return JsonRange(*tape_, index_, key_);
}

absl::StatusOr<JsonRange> Json::DistinctMembers() const {
  ASSIGN_OR_RETURN(const JsonRange members, Members());
  absl::flat_hash_set<std::string_view> keys;
  for (const Json member : members) {
    if (!keys.insert(member.key_).second) return member.Repeated();
  }
  return members;
}

std::string_view Json::text() const {
  return present() && !is_array() && !is_object() ? tape_->Text(index_) : std::string_view();
}

absl::Status Json::Expected(std::string_view what) const {
  if (missing_) return Fail("%s is missing; expected %s", Quoted(key_), what);
  std::string found = is_array() ? "an array" : "an object";
  if (!is_array() && !is_object()) {
    found = is_string() ? Quoted(text()) : std::string(tape_->Text(index_).substr(0, 40));
  }
  return Fail("expected %s%s, found %s", what, key_.empty() ? "" : Cat(" in ", Quoted(key_)),
              found);
}

absl::Status Json::Repeated() const {
  return Fail("the key %s comes twice in one object; remove one", Quoted(key_));
}

size_t JsonRange::size() const {
  size_t count = 0;
  for (Iterator at = begin(); at != end(); ++at) ++count;
  return count;
}

absl::Status ParseJson(std::string_view path, std::string text, const JsonVisitor& visit,
                       std::string_view key, const JsonVisitor& visit_item) {
  RETURN_IF_ERROR(CheckJsonSize(path, text));
  JsonTape tape(std::string(path), std::move(text));
  absl::Status of_items;
  StreamItems(tape, key, visit_item, of_items);
  const JsonTape::Outcome outcome = tape.Parse(0);
  if (!outcome.fault.empty()) return Invalid(tape, outcome);
  if (const std::string_view rest = TrimLeft(tape.source().substr(outcome.offset)); !rest.empty()) {
    return Invalid(tape, {tape.source().size() - rest.size(), std::string(kMoreFollows)});
  }
  RETURN_IF_ERROR(VisitValue(tape, 0, "", visit));
  return of_items;
}

absl::Status ParseJsonSequence(std::string_view path, std::string text, const JsonVisitor& visit) {
  RETURN_IF_ERROR(CheckJsonSize(path, text));
  JsonTape tape(std::string(path), std::move(text));
  for (size_t offset = 0; !TrimLeft(tape.source().substr(offset)).empty();) {
    const JsonTape::Outcome outcome = tape.Parse(offset);
    if (!outcome.fault.empty()) return Invalid(tape, outcome);
    RETURN_IF_ERROR(VisitValue(tape, 0, "", visit));
    offset = outcome.offset;
  }
  return absl::OkStatus();
}

absl::Status VisitJson(Input& input, std::string_view key, const JsonVisitor& visit,
                       const JsonVisitor& visit_item) {
  ASSIGN_OR_RETURN(std::string text, input.ReadText());
  RETURN_IF_ERROR(CheckJsonSize(input.path(), text));
  JsonTape tape(input.path(), std::move(text));
  absl::Status of_items;
  StreamItems(tape, key, visit_item, of_items);
  JsonWalk walk(tape, key);
  for (bool first = true;; first = false) {
    ASSIGN_OR_RETURN(const bool found, walk.Next());
    RETURN_IF_ERROR(of_items);
    if (!found && first) {
      return Error("%s:1: expected a JSON document with the key %s", input.path(), Quoted(key));
    }
    if (!found) return absl::OkStatus();
    RETURN_IF_ERROR(VisitValue(tape, 0, "", visit));
  }
}

absl::Status ForEachItem(Json array, const JsonVisitor& visit) {
  ASSIGN_OR_RETURN(const JsonRange items, array.Items());
  for (const Json item : items) RETURN_IF_ERROR(visit(item));
  return absl::OkStatus();
}

bool OpensJson(std::string_view text) {
  text = TrimLeft(text);
  if (ConsumePrefix(text, "[")) text = TrimLeft(text);
  return ConsumePrefix(text, "{") && TrimLeft(text).starts_with('"');
}

std::string_view SkipToJson(std::string_view head) {
  // Every JSON format's sniffer comes here, mostly with a text that has no braces at all.
  if (!Contains(head, "{")) return head.substr(head.size());
  for (head = TrimLeft(head); !head.empty(); head = TrimLeft(head)) {
    const std::string_view text = SkipScriptAssignment(head);
    if (OpensJson(text)) return text;
    ConsumeUntil(head, '\n');
  }
  return head;
}

std::optional<std::string_view> AfterJsonKey(std::string_view head, std::string_view key) {
  for (size_t at = head.find(key, 1); at != std::string_view::npos; at = head.find(key, at + 1)) {
    std::string_view rest = head.substr(at + key.size());
    if (head[at - 1] != '"' || !ConsumePrefix(rest, "\"")) continue;
    rest = TrimLeft(rest);
    if (ConsumePrefix(rest, ":")) return TrimLeft(rest);
  }
  return std::nullopt;
}

bool HasJsonKey(std::string_view head, std::string_view key, std::string_view opening) {
  for (auto rest = AfterJsonKey(head, key); rest; rest = AfterJsonKey(*rest, key)) {
    if (rest->starts_with(opening)) return true;
  }
  return false;
}

}  // namespace noworse
