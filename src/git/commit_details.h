#pragma once

// What people know a commit by.

#include <map>
#include <set>
#include <string>

#include "git/clone.h"

namespace noworse {

struct CommitDetails {
  std::string date;  // When it was committed, in ISO 8601.
  std::string subject;
  std::string url;  // Empty unless the remote is on a web host.
};

// By id, of those commits that the clone has.
std::map<std::string, CommitDetails> DescribeCommits(const Clone& clone,
                                                     const std::set<std::string>& ids);

}  // namespace noworse
