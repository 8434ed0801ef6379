// The HTML report: the files of page/ in one document, with its data.

#include <span>
#include <string>

#include "base/embedded.h"
#include "base/text.h"
#include "render/formats.h"
#include "render/html/data.h"

namespace noworse {

// The files of page/, compiled in by CMake.
std::span<const EmbeddedFile> EmbeddedPage();

namespace html {
namespace {

std::string PageFilesEndingIn(std::string_view ending) {
  std::string text;
  for (const EmbeddedFile& file : EmbeddedPage()) {
    if (file.name.ends_with(ending)) text += file.text;
  }
  return text;
}

// The modules become one, so their imports go and their top-level names must be distinct.
std::string PageScript() {
  const std::string modules = PageFilesEndingIn(".js");
  std::string script;
  for (const std::string_view line : Split(modules, '\n')) {
    if (!line.starts_with("import ")) script += Cat(line, "\n");
  }
  return script;
}

// Fills the slots of page.html, each written {{name}}.
void WritePage(const auto& subject, std::ostream& out) {
  const std::string page = PageFilesEndingIn(".html");
  std::string_view rest = page;
  for (size_t at = rest.find("{{"); at != std::string_view::npos; at = rest.find("{{")) {
    out << rest.substr(0, at);
    rest.remove_prefix(at);
    if (ConsumePrefix(rest, "{{styles}}")) {
      out << PageFilesEndingIn(".css");
    } else if (ConsumePrefix(rest, "{{script}}")) {
      out << PageScript();
    } else if (ConsumePrefix(rest, "{{data}}")) {
      WritePageData(subject, out);
    } else {
      break;
    }
  }
  out << rest;
}

}  // namespace
}  // namespace html

void WriteHtml(const Report& report, std::ostream& out) { html::WritePage(report, out); }
void WriteHtml(const HistoryReport& history, std::ostream& out) { html::WritePage(history, out); }

}  // namespace noworse
