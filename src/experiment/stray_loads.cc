#include "experiment/stray_loads.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "io/descriptor.h"
#include "io/files.h"
#include "model/file_roles.h"
#include "sources/working_tree.h"

namespace noworse {
namespace {

bool IsScript(std::string_view path) {
  return IsCode(path) && Contains(" py js rb php lua pl sh r jl ", Cat(" ", LanguageOf(path), " "));
}

}  // namespace

StrayLoads::StrayLoads(const Source& source, const Workspace& base, const Workspace& current)
    : source_(source) {
  const WorkingTree tree(WorkingTree::GitOf(current.folder()), current.folder());
  for (const Difference& each :
       tree.DifferencesFrom({base.commit()}).value_or(std::vector<Difference>())) {
    // A script that is new cannot stand in for one of the base's, and may be meant for both sides.
    if (IsScript(each.path) && PathExists(JoinPath(base.root(), each.path)))
      scripts_.push_back(AbsolutePath(tree.Locate(each.path)));
  }
}

bool StrayLoads::HasLanguage(std::string_view language) const {
  return std::ranges::count(scripts_, language, LanguageOf) > 0;
}

// Python opens only its compiled copy of a script, once it has one.
std::string StrayLoads::OpenedBy(const std::function<void()>& run) const {
  Descriptor events;
  events.Reset(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  std::map<int, const std::string*> watched;
  for (const std::string& script : scripts_) {
    const std::string name = FileNameOf(script);
    std::vector<std::string> files =
        FindFiles(FolderOf(script), Cat("__pycache__/", name.substr(0, name.rfind('.')), ".*.pyc"));
    files.push_back(script);
    for (const std::string& file : files)
      watched[inotify_add_watch(events.get(), file.c_str(), IN_OPEN)] = &script;
  }
  run();
  for (inotify_event event{}; read(events.get(), &event, sizeof(event)) > 0;) {
    if ((event.mask & IN_OPEN) != 0) return *watched.at(event.wd);
  }
  return "";
}

absl::Status StrayLoads::Check(const std::function<void()>& run_base) const {
  if (OpenedBy(run_base).empty()) return absl::OkStatus();
  const std::string script = OpenedBy(run_base);
  if (script.empty()) return absl::OkStatus();
  return Error(
      "%ssource %s: the base's side loads %s, so both sides would measure the same code; have the "
      "command find the project from its own folder, as with PYTHONPATH=src",
      source_.place.Prefix(), Quoted(source_.name), Quoted(script));
}

}  // namespace noworse
