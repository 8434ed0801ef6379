#include "gate/locate.h"

#include <map>

#include "git/surroundings.h"
#include "io/files.h"

namespace noworse {
namespace {

std::string Tidied(const std::string& file) {
  const std::string tidied = RelativePath(file, "");
  return tidied.starts_with("..") ? file : tidied;
}

}  // namespace

std::string FindNamedFile(const std::string& rules_folder, const std::string& file,
                          const std::string& written) {
  std::vector<std::string> folders = {rules_folder, ""};
  for (std::string above = FolderOf(RelativePath(written, "")); !above.empty();
       above = FolderOf(above))
    folders.push_back(above);
  for (const std::string& folder : folders) {
    std::string path = RelativePath(JoinPath(folder, file), "");
    if (!path.starts_with("..") && PathExists(path)) return path;
  }
  return "";
}

void LocateFiles(std::span<const GatedSource> gated, const std::string& rules_folder,
                 Report& report) {
  for (const GatedSource& each : gated) {
    std::map<std::string, std::string> found;
    for (Finding& finding : report.findings) {
      if (finding.source != each.source->name || finding.file.empty() ||
          finding.status == Status::kInfo || !finding.locations.empty())
        continue;
      const auto [known, is_new] = found.try_emplace(finding.file);
      if (is_new)
        known->second = FindNamedFile(rules_folder, finding.file, each.sides.current[0]->path);
      finding.file = known->second.empty() ? Tidied(finding.file) : known->second;
    }
  }

  const std::optional<std::string> root = FindRepositoryRoot(rules_folder);
  if (!root) return;
  const std::string here = RelativePath(".", *root);
  if (!here.starts_with("..")) {
    report.folder = here == "." ? "" : here;
    return;
  }
  RenameFiles(report, [&](const std::string& file) {
    const std::string inside = RelativePath(file, *root);
    return inside.starts_with("..") ? file : inside;
  });
}

}  // namespace noworse
