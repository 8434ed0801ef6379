#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

// Turns text, however it was saved, into plain text with "\n" for line ends.
namespace noworse {

// Whether the text is already valid UTF-8 with no control characters but newline and tab.
bool IsCleanText(std::string_view text);

// Appends whole lines as a terminal would show them: every line end is "\n"; colour codes, byte
// order marks and other control characters are gone. A NUL becomes U+FFFD, so that it parses as
// nothing. A no-break space becomes a space, unless it marks the thousands of a number.
//
// Bytes that are not UTF-8 stay as they are. Returns false if there were any.
bool AppendCleanText(std::string_view text, std::string& out);

// `bytes` start with a byte order mark. The error has a cause but no path.
absl::StatusOr<std::string> Utf16ToUtf8(std::string_view bytes);

// Whether the text holds undecoded UTF-16: a file without a byte order mark, or an appended part.
bool HoldsUtf16(std::string_view text);

}  // namespace noworse
