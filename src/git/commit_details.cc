#include "git/commit_details.h"

#include <re2/re2.h>

#include "base/text.h"

namespace noworse {
namespace {

// The address of a commit's page, up to its id. A user and a token in the remote's are left out.
std::string CommitPages(const Clone& clone) {
  static const RE2 kWeb(R"(https?://(?:[^/]*@)?([\w.-]+(?::\d+)?)/([\w.~%/-]+?)(?:\.git)?/?)");
  static const RE2 kSsh(
      R"((?:ssh://)?[\w.-]+@([\w-]+\.[\w.-]+)(?::\d+/|[:/])([\w.~%/-]+?)(?:\.git)?/?)");
  const std::string remote =
      clone.git().Run({"config", Cat("remote.", clone.remote(), ".url")}).value_or("");
  std::string host;
  std::string path;
  if (!RE2::FullMatch(remote, kWeb, &host, &path) && !RE2::FullMatch(remote, kSsh, &host, &path))
    return "";
  return Cat(remote.starts_with("http:") ? "http://" : "https://", host, "/", path,
             host == "bitbucket.org" ? "/commits/" : "/commit/");
}

}  // namespace

std::map<std::string, CommitDetails> DescribeCommits(const Clone& clone,
                                                     const std::set<std::string>& ids) {
  if (ids.empty()) return {};
  const std::string pages = CommitPages(clone);
  const std::string listing = clone.git()
                                  .Run({"rev-list", "--no-walk", "--ignore-missing",
                                        "--encoding=UTF-8", "--format=%cI %s", "--stdin"},
                                       Cat(Join(ids, "\n"), "\n"))
                                  .value_or("");
  std::map<std::string, CommitDetails> details;
  for (std::string_view rest = listing; ConsumePrefix(rest, "commit ");) {
    const std::string id(ConsumeUntil(rest, '\n'));
    std::string_view line = ConsumeUntil(rest, '\n');
    const std::string date(ConsumeUntil(line, ' '));
    details[id] = {date, std::string(line), pages.empty() ? "" : Cat(pages, id)};
  }
  return details;
}

}  // namespace noworse
