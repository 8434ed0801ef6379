#include "init/extend.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "base/status.h"
#include "base/text.h"
#include "config/load.h"
#include "config/yaml.h"
#include "io/files.h"
#include "sources/sources.h"

namespace noworse {
namespace {

using TextLines = std::vector<std::string>;

TextLines LinesOf(std::string_view text) {
  TextLines lines;
  while (!text.empty()) lines.emplace_back(ConsumeUntil(text, '\n'));
  return lines;
}

bool IsContent(std::string_view line) {
  line = Trim(line);
  return !line.empty() && !line.starts_with('#');
}

// "key: {a: 1, b: 2}" with a line for each entry. The text has been parsed once, so it loads.
TextLines InBlockStyle(const TextLines& section, const std::string& key) {
  YAML::Node root = YAML::Load(Join(section, "\n"));
  if (root[key].size() == 0) return {Cat(key, ":")};
  root[key].SetStyle(YAML::EmitterStyle::Block);
  return LinesOf(YAML::Dump(root));
}

// `section` is a top-level key with its value.
void AppendEntries(TextLines& section, const std::string& key, std::string_view entries) {
  std::string_view first = section[0];
  ConsumeUntil(first, ':');
  if (IsContent(first)) section = InBlockStyle(section, key);
  const auto entry = std::find_if(section.begin() + 1, section.end(), IsContent);
  const std::string indent =
      entry == section.end() ? "  " : entry->substr(0, entry->find_first_not_of(' '));
  for (const std::string& line : LinesOf(entries)) section.push_back(Cat(indent, line.substr(2)));
}

absl::StatusOr<std::string> WithEntries(const std::string& path, const std::string& text,
                                        const std::string& key, std::string_view entries) {
  if (entries.empty()) return text;
  ASSIGN_OR_RETURN(const YamlNode root, ParseYaml(path, text));
  TextLines lines = LinesOf(text);
  const auto node = std::ranges::find(root.children, key, &YamlNode::key);
  if (node == root.children.end()) return Cat(Join(lines, "\n"), "\n\n", key, ":\n", entries);
  const size_t start = node->line - 1;
  size_t end = node + 1 == root.children.end() ? lines.size() : node[1].line - 1;
  if (end <= start || end > lines.size() || !Contains(lines[start], key))
    return Error("its keys are not on lines of their own in UTF-8");
  // Comments in the first column belong to what follows.
  while (!IsContent(lines[end - 1]) && !lines[end - 1].starts_with(' ')) --end;
  TextLines section(lines.begin() + start, lines.begin() + end);
  AppendEntries(section, key, entries);
  lines.insert(lines.erase(lines.begin() + start, lines.begin() + end), section.begin(),
               section.end());
  return Cat(Join(lines, "\n"), "\n");
}

absl::StatusOr<std::string> Extended(const Config& config, const RulesText& added) {
  ASSIGN_OR_RETURN(const std::string original, ReadFile(config.path));
  std::string text = ReplaceAll(original, "\r\n", "\n");
  ASSIGN_OR_RETURN(text, WithEntries(config.path, text, "sources", added.sources));
  ASSIGN_OR_RETURN(text, WithEntries(config.path, text, "include", added.includes));
  ASSIGN_OR_RETURN(text, WithEntries(config.path, text, "rules", added.rules));
  const auto read = [&](const std::string& path) {
    return path == config.path ? text : ReadFile(path);
  };
  ASSIGN_OR_RETURN(const Config extended, LoadConfig(config.path, read));
  if (extended.sources.size() <= config.sources.size() ||
      extended.rules.size() < config.rules.size())
    return Error("the new lines would not be read as meant");
  return Contains(original, "\r\n") ? ReplaceAll(text, "\n", "\r\n") : text;
}

}  // namespace

void RemoveKnown(const Config& config, const std::string& root, Survey& survey) {
  std::set<std::string> known;
  for (const Source& source : config.sources) {
    for (const std::string& file : FilesOf(source, config.folder)) known.insert(AbsolutePath(file));
    for (const std::string_view word : Words(source.measure.command))
      known.insert(AbsolutePath(JoinPath(config.folder, word)));
  }
  const auto is_known = [&](const std::string& glob) {
    return std::ranges::any_of(FindFiles(root, glob), [&](const std::string& file) {
      return known.contains(AbsolutePath(file));
    });
  };
  std::erase_if(survey.files, [&](const SurveyedFile& file) { return is_known(file.path); });
  std::erase_if(survey.programs, [&](const SurveyedProgram& each) { return is_known(each.path); });
  std::erase_if(survey.bundles, is_known);
  std::erase_if(survey.tables, is_known);
}

absl::StatusOr<std::string> ExtendRulesFile(const Config& config, const RulesText& added) {
  absl::StatusOr<std::string> text = Extended(config, added);
  if (text.ok()) return text;
  return Error("%s was left as it is: %s. Add these by hand:\nsources:\n%sinclude:\n%srules:\n%s",
               config.path, Message(text.status()), added.sources, added.includes, added.rules);
}

}  // namespace noworse
