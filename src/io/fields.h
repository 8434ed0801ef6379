#pragma once

#include <string>
#include <string_view>
#include <vector>

// Splits delimited lines. Fields are trimmed, and may be quoted as in RFC 4180.
namespace noworse {

class FieldSplitter {
 public:
  explicit FieldSplitter(char separator) : separator_(separator) {}

  // False when a quote is still open at the end; the caller may join the next line and try again.
  bool Split(std::string_view line);
  // Valid until the next Split(), and while the line is.
  const std::vector<std::string_view>& fields() const { return fields_; }

 private:
  bool ConsumeQuoted(std::string_view& line);

  char separator_;
  std::vector<std::string_view> fields_;
  std::string unquoted_;
};

}  // namespace noworse
