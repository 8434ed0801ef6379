#include "harness/program.h"

#include <fstream>
#include <optional>

#include "base/text.h"
#include "io/files.h"

namespace noworse {
namespace {

// Unset if a shell would do more with the line than split it and remove its quotes.
std::optional<std::vector<std::string>> PlainWords(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  for (line = Trim(line); !line.empty();) {
    const char c = line.front();
    line.remove_prefix(1);
    if (Contains("|&;<>()$`\\*?[~#\n", {&c, 1})) return std::nullopt;
    if (!std::exchange(in_word, !IsSpace(c)) && in_word) words.emplace_back();
    if (c == '\'' || c == '"') {
      if (!Contains(line, {&c, 1})) return std::nullopt;
      const std::string_view quoted = ConsumeUntil(line, c);
      if (c == '"' && quoted.find_first_of("$`\\") != std::string_view::npos) return std::nullopt;
      words.back() += quoted;
    } else if (in_word) {
      words.back() += c;
    }
  }
  return words;
}

bool IsAssignment(std::string_view word) {
  const auto is_in_name = [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; };
  return Contains(word, "=") && std::ranges::all_of(ConsumeUntil(word, '='), is_in_name);
}

}  // namespace

Program::Program(std::string line, std::string folder, std::vector<std::string> environment)
    : line_(std::move(line)), folder_(std::move(folder)), environment_(std::move(environment)) {
  const std::vector<std::string> words = PlainWords(line_).value_or(std::vector<std::string>());
  const auto first = std::ranges::find_if_not(words, IsAssignment);
  if (first == words.end()) return;
  std::vector<std::string> with_own = environment_;
  with_own.insert(with_own.end(), words.begin(), first);
  executable_ = FindProgram(*first, folder_, with_own);
  if (executable_.empty()) return;
  environment_ = std::move(with_own);
  words_.assign(first, words.end());
}

Job Program::With(const std::vector<std::string>& more) const {
  Job job = UsersJob(words_, folder_);
  job.environment.insert(job.environment.end(), environment_.begin(), environment_.end());
  if (executable_.empty())
    job.arguments = {"sh", "-c", more.empty() ? line_ : Cat(TrimRight(line_), R"( "$@")"), "sh"};
  job.arguments.insert(job.arguments.end(), more.begin(), more.end());
  return job;
}

bool Program::Holds(std::string_view text) const {
  constexpr std::streamsize kBlockBytes = 1 << 20;
  std::ifstream file(executable_, std::ios::binary);
  std::string block(kBlockBytes, '\0');
  for (std::streamoff at = 0; file; at += kBlockBytes - std::ssize(text)) {
    file.seekg(at).read(block.data(), kBlockBytes);
    const std::string_view bytes(block.data(), file.gcount());
    if (at == 0 && !bytes.starts_with("\177ELF")) return false;
    if (Contains(bytes, text)) return true;
  }
  return false;
}

}  // namespace noworse
