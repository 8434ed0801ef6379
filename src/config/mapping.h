#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "config/vocabulary.h"
#include "config/yaml.h"

// Typed access to a YAML mapping, with errors at the line of the key.
namespace noworse {

// `; did you mean "x"?`, or else the whole list, as "; the KIND are a, b, c".
std::string SuggestFrom(std::string_view word, std::span<const std::string_view> known,
                        std::string_view kind);

// Reads one mapping of a rules file as typed values. It keeps the first fault, with its place, and
// reads an absent or faulty key as empty, so callers ask for every key and check status() once.
class Mapping {
 public:
  // `what` names it in errors: "a rule". The file and the node must outlive it.
  Mapping(const std::string& file, const YamlNode& node, std::string_view what,
          std::span<const std::string_view> keys);

  const absl::Status& status() const { return status_; }
  const std::string& file() const { return file_; }
  const YamlNode& node() const { return node_; }
  Place place() const { return {file_, node_.line}; }

  // Blames the key's line, or the mapping's when the key is absent.
  void Fail(std::string_view key, std::string_view cause);
  void FailAt(const YamlNode& node, std::string_view cause);
  // Takes on the fault of a nested mapping.
  void Adopt(const absl::Status& status) { status_.Update(status); }

  const YamlNode* Find(std::string_view key) const;
  bool Has(std::string_view key) const { return Find(key) != nullptr; }

  // Never blank when the key is there.
  std::string Text(std::string_view key);
  // One value or a list of them, never an empty one.
  std::vector<const YamlNode*> Values(std::string_view key);
  std::vector<std::string> Texts(std::string_view key);
  // A list that may be left empty.
  std::span<const YamlNode> List(std::string_view key);
  // A mapping whose keys are the user's own; it may be left empty.
  std::span<const YamlNode> Entries(std::string_view key);
  std::optional<int> Integer(std::string_view key, int least, int most);

  // Each value through `parse`, whose errors have no place.
  template <typename T, typename Parse>
  std::vector<T> Parsed(std::string_view key, const Parse& parse) {
    std::vector<T> all;
    for (const YamlNode* value : Values(key)) {
      absl::StatusOr<T> parsed = parse(value->text);
      if (parsed.ok()) {
        all.push_back(*std::move(parsed));
      } else {
        FailAt(*value, std::string(key) + ": " + Message(parsed.status()));
      }
    }
    return all;
  }
  Patterns PatternList(std::string_view key);
  std::optional<Amount> OneAmount(std::string_view key);

  template <typename T, size_t N>
  std::optional<T> Choice(std::string_view key, const vocabulary::Word<T> (&words)[N]) {
    std::string_view texts[N];
    for (size_t i = 0; i < N; ++i) texts[i] = words[i].text;
    const std::optional<size_t> chosen = ChoiceAmong(key, texts);
    return chosen ? std::optional<T>(words[*chosen].meaning) : std::nullopt;
  }
  // One of the words, or nothing if the key is missing.
  std::string Choice(std::string_view key, std::span<const std::string_view> words) {
    const std::optional<size_t> chosen = ChoiceAmong(key, words);
    return chosen ? std::string(words[*chosen]) : "";
  }

 private:
  void CheckKey(const YamlNode& entry, std::string_view what,
                std::span<const std::string_view> keys);
  bool CheckText(std::string_view key, const YamlNode& value);
  std::span<const YamlNode> Children(std::string_view key, YamlNode::Shape shape,
                                     std::string_view expected);
  std::optional<size_t> ChoiceAmong(std::string_view key, std::span<const std::string_view> words);

  const std::string& file_;
  const YamlNode& node_;
  absl::Status status_;
};

}  // namespace noworse
