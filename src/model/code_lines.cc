#include "model/code_lines.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "model/file_roles.h"

namespace noworse {
namespace {

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

class CodeScanner {
 public:
  explicit CodeScanner(std::string_view language)
      : has_hash_comments_(Contains(" py rb sh pl r jl ex cmake nim ", Cat(" ", language, " "))),
        has_lifetimes_(language == "rs" || language == "ml" || language == "hs") {}

  CodeLine Scan(std::string_view text) {
    CodeLine line = {
        .continues = IsInString() || is_unfinished_ || (!open_.empty() && open_.back()),
        .depth = static_cast<uint32_t>(open_.size())};
    if (IsInString() && !Trim(text).empty()) line.code = "s";
    while (!text.empty()) closer_.empty() ? TakeCode(text, line.code) : SkipToCloser(text);
    if (closer_ == "\"" || closer_ == "'") closer_ = "";
    line.code = Trim(line.code);
    if (line.code.empty()) return line;
    static const RE2 kJoinsOn(R"(^(\.[^.]|\?|&&|\|\||[+:] |<<))");
    static const RE2 kLeavesOpen(R"((\\|&&|\|\||=>|[^+-][+-]|[^<>]<<|[=?.]|\b(and|or))$)");
    line.continues |= !has_hash_comments_ && RE2::PartialMatch(line.code, kJoinsOn);
    is_unfinished_ =
        has_hash_comments_ ? line.code.ends_with('\\') : RE2::PartialMatch(line.code, kLeavesOpen);
    return line;
  }

 private:
  bool IsInString() const { return !closer_.empty() && closer_ != "*/"; }

  void SkipToCloser(std::string_view& text) {
    if (ConsumePrefix(text, closer_)) {
      closer_ = "";
    } else {
      text.remove_prefix(text[0] == '\\' && text.size() > 1 && IsInString() ? 2 : 1);
    }
  }

  // A brace after an operator or an opening bracket starts a value. Any other starts a block.
  bool OpensValue(std::string_view before) const {
    before = TrimRight(before);
    if (has_hash_comments_ || before.ends_with("return")) return true;
    return before.empty() ? !open_.empty() && open_.back() : IsOneOf(before.back(), "=(,[?");
  }

  void TakeCode(std::string_view& text, std::string& code) {
    if (text.starts_with(has_hash_comments_ ? "#" : "//")) return text.remove_prefix(text.size());
    if (!has_hash_comments_ && ConsumePrefix(text, "/*")) {
      closer_ = "*/";
      return;
    }
    for (const std::string_view quote : {R"(""")", "'''", "\"", "'", "`"}) {
      const bool is_lifetime = has_lifetimes_ && quote == "'" && text.find('\'', 1) > 3;
      if (is_lifetime || !ConsumePrefix(text, quote)) continue;
      closer_ = quote;
      code += "\"s\"";
      return;
    }
    if (IsOneOf(text[0], "([{")) open_.push_back(text[0] != '{' || OpensValue(code));
    if (IsOneOf(text[0], ")]}") && !open_.empty()) open_.pop_back();
    code += text[0];
    text.remove_prefix(1);
  }

  bool has_hash_comments_;
  bool has_lifetimes_;
  std::string_view closer_;  // What ends the string or comment that is open.
  std::vector<bool> open_;   // For each open bracket, whether it is part of an expression.
  bool is_unfinished_ = false;
};

std::string_view WithoutClosingComment(std::string_view line) {
  for (const std::string_view mark : {" #", " //"}) {
    const size_t at = line.find(mark);
    if (at != std::string_view::npos && IsWordy(line.substr(0, at)) &&
        line.find_first_of("'\"", at) == std::string_view::npos)
      line = line.substr(0, at);
  }
  return line;
}

// For the languages in which only the bodies of functions and assignments run.
bool HasNoBody(std::string_view language, const std::vector<CodeLine>& lines) {
  static const RE2 kBody(R"(\)[^;(){}=]*\{|=>|\bfun\b.*\)[^=]*=)");
  static const RE2 kAssignment(R"(^[\w.]+\s*=[^=])");
  std::string all;
  for (const CodeLine& line : lines)
    all += Cat(line.code.starts_with('#') || line.code.starts_with('@') ? ";" : line.code,
               line.code == ")" && language == "go" ? ";" : " ");
  const auto assigns = [](const CodeLine& line) {
    return line.depth == 0 && RE2::PartialMatch(line.code, kAssignment);
  };
  return !RE2::PartialMatch(all, kBody) && std::ranges::none_of(lines, assigns);
}

}  // namespace

std::string Squeezed(std::string_view line) {
  line = WithoutClosingComment(line);
  std::string squeezed;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool is_mark = IsOneOf(c, "'\"`") && (i == 0 || line[i - 1] != '\\');
    if (is_mark && c == quote) {
      quote = 0;
    } else if (is_mark && quote == 0 && line.find(c, i + 1) != std::string_view::npos) {
      quote = c;
    }
    if (quote != 0 || (!IsSpace(c) && c != '\r')) squeezed += c == '\'' ? '"' : c;
  }
  return squeezed;
}

bool IsWordy(std::string_view line) {
  return std::ranges::any_of(line, [](char c) { return IsLetter(c) || IsDigit(c); });
}

std::vector<CodeLine> ScanCode(std::string_view path, std::string_view text) {
  CodeScanner scanner(LanguageOf(path));
  std::vector<CodeLine> lines;
  while (!text.empty()) lines.push_back(scanner.Scan(ConsumeUntil(text, '\n')));
  return lines;
}

bool StartsStatement(const CodeLine& line) {
  static const RE2 kInert(
      R"(^(#|[rfbu]*"s";?$|(import|package|using|use|from|namespace)\s|\W*(else|try|finally|do|end)\W*$))");
  return !line.continues && IsWordy(line.code) && !RE2::PartialMatch(line.code, kInert);
}

bool HasOnlyDeclarations(std::string_view path, const std::vector<CodeLine>& lines) {
  static const RE2 kPythonDeclaration(
      R"(^(__\w+__\s*[:=]|pass$|\.\.\.$|if (typing\.)?TYPE_CHECKING))");
  static const RE2 kScriptDeclaration(
      R"(^(export\s+(type\s+)?[{*]|(export\s+)?(default\s+)?(type|interface|declare)\s|[|&>}]))");
  const std::string_view language = LanguageOf(path);
  if (language == "c" || language == "go" || language == "java" || language == "rs" ||
      language == "cs" || language == "swift") {
    return HasNoBody(language, lines);
  }
  return std::ranges::none_of(lines, [&](const CodeLine& line) {
    return line.depth == 0 && StartsStatement(line) &&
           !RE2::PartialMatch(line.code,
                              language == "js" ? kScriptDeclaration : kPythonDeclaration);
  });
}

}  // namespace noworse
