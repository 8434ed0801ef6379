#include "git/event.h"

#include "base/text.h"
#include "git/surroundings.h"
#include "io/input.h"
#include "io/json.h"
#include "io/shell.h"

namespace noworse {
namespace {

// The fields of an event that say what the change is made on.
struct GitHubEvent {
  std::string base_id;
  std::string base_branch;  // Only for a change that is not on that branch yet.
  std::string head_id;
  std::string queued_for;
  bool is_tag = false;
};

absl::StatusOr<GitHubEvent> ReadGitHubEvent(const std::string& name) {
  ASSIGN_OR_RETURN(Input input, Input::Open(GetEnvironment("GITHUB_EVENT_PATH")));
  GitHubEvent event;
  RETURN_IF_ERROR(VisitJson(input, name == "push" ? "before" : name, [&](Json json) {
    if (name == "pull_request") {
      event = {.base_id = std::string(json[name]["base"]["sha"].text()),
               .base_branch = std::string(json[name]["base"]["ref"].text()),
               .head_id = std::string(json[name]["head"]["sha"].text())};
    } else if (name == "merge_group") {
      event.base_id = json[name]["base_sha"].text();
      std::string_view target = json[name]["base_ref"].text();
      event.queued_for = ConsumePrefix(target, "refs/heads/")
                             ? target
                             : json["repository"]["default_branch"].text();
    } else {
      const std::string_view trunk = json["repository"]["default_branch"].text();
      std::string_view branch = json["ref"].text();
      event.is_tag = branch.starts_with("refs/tags/");
      if (event.is_tag || (ConsumePrefix(branch, "refs/heads/") && branch != trunk))
        event.base_branch = trunk;
      if (!json["forced"].is_true()) event.base_id = json["before"].text();
    }
    return absl::OkStatus();
  }));
  if (!IsObjectId(event.base_id) || event.base_id.find_first_not_of('0') == std::string::npos) {
    event.base_id.clear();
  }
  return event;
}

absl::StatusOr<BaseCommit> Fetched(const Clone& clone, const std::string& id, std::string reason) {
  ASSIGN_OR_RETURN(std::string commit, clone.Resolve(id));
  return BaseCommit{std::move(commit), std::move(reason)};
}

absl::StatusOr<BaseCommit> BaseOf(const std::string& name, const GitHubEvent& event,
                                  const Repository& repository) {
  ASSIGN_OR_RETURN(const std::string head, repository.Head());
  const Clone& clone = **repository.Open();
  ASSIGN_OR_RETURN(const std::vector<std::string> parents, clone.git().Parents(head));
  // The event's own base can be older than the one that GitHub merged the pull request into.
  if (parents.size() == 2 && parents[1] == event.head_id) {
    return Fetched(clone, parents[0], "the pull request's base");
  }
  if (!event.base_branch.empty()) {
    return repository.MergeBaseWith(Cat(clone.remote(), "/", event.base_branch));
  }
  if (name != "push") {
    if (event.base_id.empty()) {
      return Error("%s: the event names no base commit; give --base",
                   GetEnvironment("GITHUB_EVENT_PATH"));
    }
    return name == "merge_group" ? Fetched(clone, event.base_id, "the merge queue's base")
                                 : repository.MergeBaseWith(event.base_id);
  }
  if (!event.base_id.empty()) return Fetched(clone, event.base_id, "the commit before the push");
  if (parents.empty()) return BaseCommit{.reason = "the start of the history"};
  ASSIGN_OR_RETURN(BaseCommit base, Fetched(clone, parents[0], "the parent of the pushed commit"));
  base.may_be_late = true;
  return base;
}

}  // namespace

bool HasGitHubEvent(const std::string& folder) {
  const std::string name = GetEnvironment("GITHUB_EVENT_NAME");
  return (name == "pull_request" || name == "merge_group" || name == "push") &&
         !GetEnvironment("GITHUB_EVENT_PATH").empty() && IsInJobWorkspace(folder);
}

absl::StatusOr<BaseCommit> BaseOfGitHubEvent(const Repository& repository) {
  const std::string name = GetEnvironment("GITHUB_EVENT_NAME");
  ASSIGN_OR_RETURN(const GitHubEvent event, ReadGitHubEvent(name));
  ASSIGN_OR_RETURN(BaseCommit base, BaseOf(name, event, repository));
  base.queued_for = event.queued_for;
  base.of_a_tag = event.is_tag;
  return base;
}

}  // namespace noworse
