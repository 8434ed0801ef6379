#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "config/config.h"
#include "git/repository.h"
#include "io/path_glob.h"
#include "model/run.h"
#include "sources/described.h"
#include "sources/receipt.h"
#include "sources/working_tree.h"

// Tells whether a source's files are evidence of the working tree as it is now.
namespace noworse {

// Where the sources' files are used. All of it must outlive what it is given to.
struct Setting {
  const Config& config;
  // The change's own rules, by which `measure` makes the files even where others judge. May be
  // null.
  const Config* own_config;
  const Repository& repository;
  const std::optional<BaseCommit>& base;
};

// It looks at the tree once, when it is first asked. May be used from several threads.
class Freshness {
 public:
  explicit Freshness(const Setting& setting) : setting_(setting) {}

  // Says why the files at `paths`, which hold `runs`, are stale. Empty if they are fresh. With
  // `strictly`, a file that another tool wrote is held to the whole project, as noworse's own are,
  // and may not stand in for one of those.
  std::string WhyStale(const Source& source, const std::optional<Receipt>& receipt,
                       const std::vector<std::string>& paths, std::span<const RunPtr> runs,
                       bool strictly) const;

  const WorkingTree& tree() const;

 private:
  std::string BaseCommitId() const;
  bool IsNewer(const std::string& path, int64_t time) const;
  bool IsNewInput(const std::string& path, int64_t time, const DescribedFiles& described) const;
  std::optional<std::string> FindEdit(const Receipt& receipt,
                                      const DescribedFiles& described) const;
  std::string FindOtherMode(const Receipt& receipt, const DescribedFiles& described) const;
  std::string ByReceipt(const Source& source, const Receipt& receipt, const std::string& file,
                        const DescribedFiles& described) const;
  std::vector<std::string> CommitsAt(int64_t written, bool is_in_place) const;
  std::string_view HowChanged(const std::string& path, int64_t time, bool trusts_arrival) const;
  std::string ByDate(const std::string& file, const DescribedFiles& described) const;
  std::string OfUntracked(const Source& source, const std::vector<std::string>& files,
                          const DescribedFiles& described) const;
  std::string OfCommitted(const Source& source, const std::vector<std::string>& files,
                          const DescribedFiles& described) const;

  Setting setting_;
  Lazy<std::unique_ptr<const WorkingTree>> tree_;
  Lazy<PathGlobs> outputs_;
  Lazy<std::vector<Difference>> change_;
};

}  // namespace noworse
