#include "project/project.h"

#include <filesystem>

#include "base/text.h"
#include "io/job.h"
#include "model/run_builder.h"
#include "support/files.h"

namespace noworse::testing::project_test {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

std::string RulesWith(std::string_view baselines, std::string_view sources = "{s: s.csv}") {
  return Cat("version: 1\nbaselines: ", baselines, "\nsources: ", sources,
             "\nrules: [{id: r, max_regression: 10%}]\n");
}

std::vector<RunPtr> RunsOf(double value) {
  RunBuilder builder("in");
  builder.Add(builder.Row({"f"}), builder.AddColumn({.name = "m"}), value);
  return {std::make_shared<const noworse::Run>(*std::move(builder).Finish())};
}

std::vector<double> ValuesOf(const absl::StatusOr<Baseline>& baseline) {
  EXPECT_TRUE(baseline.ok()) << baseline.status();
  std::vector<double> values;
  for (const Record& record : baseline.value_or(Baseline()).records) {
    for (const RunPtr& run : record.runs) values.push_back(run->columns[0].At(0));
  }
  return values;
}

struct Options {
  std::string config{kDefaultRulesFile};
  std::string testbed;
  bool push = false;
};

// A folder with a rules file, which may be a clone.
class Checkout {
 public:
  explicit Checkout(std::string folder) : folder_(std::move(folder)) {}

  std::string Path(std::string_view name) const { return JoinPath(folder_, name); }
  void Write(std::string_view name, std::string_view text) const {
    EXPECT_TRUE(WriteFileAtomically(Path(name), text).ok());
  }

  std::string Git(std::string_view words) const {
    std::vector<std::string> arguments = {"git", "-c", "user.name=t", "-c", "user.email=t@t"};
    for (const std::string_view word : Words(words)) arguments.emplace_back(word);
    const Ended done =
        *RunJob({arguments, folder_, {"GIT_CONFIG_GLOBAL=/dev/null", "GIT_DIR", "GIT_INDEX_FILE"}});
    EXPECT_EQ(done.status, 0) << words << ": " << done.err;
    return std::string(Trim(done.out));
  }
  std::string Commit() {
    Git("add -A");
    Git(Cat("commit -q --allow-empty -m ", FileNameOf(folder_), std::to_string(++commits_)));
    return Git("rev-parse HEAD");
  }

  absl::StatusOr<std::unique_ptr<const Project>> Open(ProjectOptions options = {}) const {
    options.config = Path(options.config);
    return Project::Open(options);
  }
  // Calls `use` with a fresh project, as a command would, and its first source.
  template <typename Use>
  auto With(const ProjectOptions& options, const Use& use) const {
    const auto project = Open(options);
    using Result = decltype(use(**project, (*project)->config().sources[0]));
    return project.ok() ? use(**project, (*project)->config().sources[0])
                        : Result(project.status());
  }
  // As With(), for the first source's store. What it writes is then published.
  template <typename Use>
  std::string Change(const Options& options, const Use& use) const {
    return ErrorOf(With({options.config, options.testbed}, [&](const Project& p, const Source& s) {
      const auto store = p.StoreOf(s);
      absl::Status status = store.ok() ? (*store)->CheckWritable() : store.status();
      if (status.ok()) status = use(**store).status();
      return status.ok() ? (*store)->Publish(options.push, 1, "on") : status;
    }));
  }
  std::string TryRecord(double value, const Options& options = {}) const {
    return Change(options, [&](BaselineStore& store) { return store.Add(RunsOf(value), 1); });
  }
  void Record(double value, const Options& options = {}) const {
    EXPECT_EQ(TryRecord(value, options), "");
  }
  std::string CommitAndRecord(double value, const Options& options = {}) {
    std::string commit = Commit();
    Record(value, options);
    return commit;
  }
  void Accept(double value, const Options& options = {}) const {
    EXPECT_EQ(Change(options, [&](auto& store) { return store.Accept(RunsOf(value), 1); }), "");
  }
  void Prune(int keep, const Options& options = {}) const {
    EXPECT_EQ(Change(options, [&](auto& store) { return store.Prune(keep); }), "");
  }
  absl::StatusOr<Baseline> Load(const ProjectOptions& options = {}) const {
    return With(options, [&](auto& p, auto& s) { return p.LoadBaseline(s); });
  }
  absl::StatusOr<Baseline> Newest(int most) const {
    return With({}, [&](auto& p, auto& s) { return (*p.StoreOf(s))->Load(most); });
  }
  absl::StatusOr<Baseline> History() const {
    return With({}, [](auto& p, auto& s) { return (*p.StoreOf(s))->LoadHistory(100); });
  }
  bool IsEditedSince(const std::string& base) const {
    return *With({.base = base}, [](auto& p, auto& s) {
      return (*p.StoreOf(s))->DiffersFrom(**p.StoreOf(s), p.base()->commit, 1);
    });
  }
  absl::StatusOr<Baseline> LoadAgainst(const Against& against) const {
    return With({}, [&](auto& p, auto& s) { return p.LoadAgainst(s, against); });
  }

 private:
  std::string folder_;
  int commits_ = 0;
};

class ProjectTest : public ::testing::Test {
 protected:
  ProjectTest() { dev.Write("noworse.yaml", RulesWith("{dir: baselines}")); }

  void UseGit(std::string_view baselines = "{branch: data}") {
    root.Git("init -q --bare -b main origin.git");
    dev.Git("init -q -b main");
    dev.Git(Cat("remote add origin file://", scratch.Path("origin.git")));
    dev.Write("noworse.yaml", RulesWith(baselines));
  }
  Checkout CloneAs(const std::string& name, std::string_view flags) {
    root.Git(Cat("clone -q ", flags, " file://", scratch.Path("origin.git"), " ", name));
    return Checkout(scratch.Path(name));
  }

  const Options push = {.push = true};
  Scratch scratch;
  Checkout root{scratch.root()};
  Checkout dev{scratch.Path("dev")};
};

TEST_F(ProjectTest, RecordingAloneMakesABaselineOutsideGit) {
  EXPECT_THAT(dev.Load()->origin, HasSubstr("baselines/s.txt"));
  for (const double value : {1, 2, 2, 3}) dev.Record(value);
  EXPECT_THAT(ValuesOf(dev.Load()), ElementsAre(1, 2, 2, 3));
  EXPECT_THAT(ValuesOf(dev.Newest(2)), ElementsAre(2, 3));
}

TEST_F(ProjectTest, ALaterRecordDoesNotLoosenWhatWasAccepted) {
  dev.Record(1);
  dev.Record(2);
  dev.Accept(2);
  dev.Record(9);
  EXPECT_THAT(ValuesOf(dev.Load()), ElementsAre(1, 9, 2));
  EXPECT_TRUE(dev.Load()->records.back().accepted);
  EXPECT_THAT(ValuesOf(dev.Newest(1)), ElementsAre(2));
  EXPECT_THAT(ValuesOf(dev.History()), ElementsAre(1, 2, 9));
}

TEST_F(ProjectTest, TestbedsAreApartAndStayInTheFolder) {
  dev.Accept(1, {.testbed = "../../x"});
  dev.Accept(2, {.testbed = ".."});
  EXPECT_THAT(ValuesOf(dev.Load({.testbed = "../../x"})), ElementsAre(1));
  EXPECT_THAT(ValuesOf(dev.Load()), IsEmpty());
  EXPECT_THAT(FindFiles(scratch.root(), "**/s.txt"),
              AllOf(::testing::SizeIs(2), Each(StartsWith(dev.Path("baselines/%2E")))));
}

TEST_F(ProjectTest, AcceptReplacesADamagedFile) {
  dev.Write("baselines/s.txt", "noworse baseline 1\n<<<<<<< HEAD\n");
  EXPECT_THAT(ErrorOf(dev.Load()), HasSubstr("s.txt:2: the baseline has a merge conflict; run "
                                             "`noworse accept` to replace it"));
  dev.Accept(1);
  EXPECT_THAT(ValuesOf(dev.Load()), ElementsAre(1));
}

TEST_F(ProjectTest, TrustTakesRulesIncludesAndBaselinesFromTheRef) {
  UseGit("{dir: baselines}");
  dev.Write("noworse.yaml", RulesWith("{dir: baselines}") + "include: [{file: more.yaml}]\n");
  dev.Write("more.yaml", "version: 1\nrules: [{id: strict, max_regression: 1%}]\n");
  dev.Accept(1);
  dev.Commit();
  dev.Git("switch -qc topic");
  EXPECT_FALSE(dev.IsEditedSince("main"));
  dev.Write("more.yaml", "version: 1\nrules: [{id: lax, max_regression: 99%}]\n");
  dev.Accept(5);
  dev.Commit();

  EXPECT_THAT(ValuesOf(dev.Load({.base = "main"})), ElementsAre(5));
  EXPECT_THAT(ValuesOf(dev.Load({.trust = "main"})), ElementsAre(1));
  const auto project = *dev.Open({.trust = "main"});
  EXPECT_THAT(project->config().rules, ::testing::Contains(::testing::Field(&Rule::id, "strict")));
  EXPECT_TRUE(dev.IsEditedSince("main"));
}

TEST_F(ProjectTest, AFolderIsReadAtACommitThroughThatCommitsLinks) {
  UseGit("{dir: ci/baselines}");
  dev.Record(1, {.testbed = "arm"});
  dev.Accept(2, {.testbed = "arm"});
  const std::string record =
      RelativePath(FindFiles(dev.Path(""), "ci/baselines/arm/s.history")[0], dev.Path(""));
  // Each is moved away in turn, with a link in its place, so that the links come to be chained.
  const std::string moved[] = {record,
                               "ci/baselines/arm/s.history",
                               "ci/baselines/arm/s.txt",
                               "ci/baselines/arm",
                               "ci/baselines",
                               "ci"};
  int count = 0;
  for (const std::string& path : moved) {
    SCOPED_TRACE(path);
    const std::string name = Cat("real", std::to_string(++count));
    const std::string target = dev.Path(JoinPath(FolderOf(path), name));
    std::filesystem::rename(dev.Path(path), target);
    std::filesystem::create_symlink(count == 5 ? "../ci/" + name : name, dev.Path(path));
    const std::string commit = dev.Commit();
    dev.Accept(9, {.testbed = "arm"});
    EXPECT_THAT(ValuesOf(dev.Load({.testbed = "arm", .trust = commit})), ElementsAre(1, 2));
    dev.Accept(2, {.testbed = "arm"});
  }
}

TEST_F(ProjectTest, AChangeThatAddsOrRetargetsALinkEditsTheBaseline) {
  UseGit("{dir: baselines}");
  const auto move_behind_link = [&](std::string_view folder) {
    std::filesystem::rename(dev.Path("baselines"), dev.Path(folder));
    std::filesystem::create_symlink(dev.Path(folder), dev.Path("baselines"));
  };
  dev.Accept(1);
  const std::string plain = dev.Commit();
  move_behind_link("strict");
  const std::string linked = dev.Commit();
  EXPECT_FALSE(dev.IsEditedSince(plain));
  EXPECT_FALSE(dev.IsEditedSince(linked));

  std::filesystem::remove(dev.Path("baselines"));
  dev.Accept(5);
  move_behind_link("lax");
  dev.Commit();
  for (const std::string& base : {plain, linked}) {
    EXPECT_TRUE(dev.IsEditedSince(base));
    EXPECT_THAT(ValuesOf(dev.Load({.trust = base})), ElementsAre(1));
    EXPECT_THAT(ValuesOf(dev.LoadAgainst({.ref = base})), ElementsAre(1));
  }
}

TEST_F(ProjectTest, ACommitHasNoBaselineBehindALinkThatLeadsOutOrInALoop) {
  UseGit("{dir: baselines}");
  std::filesystem::create_directory(scratch.Path("outside"));
  std::filesystem::create_symlink("../outside", dev.Path("baselines"));
  dev.Accept(1);
  EXPECT_THAT(ValuesOf(dev.Load({.trust = dev.Commit()})), IsEmpty());
  std::filesystem::remove(dev.Path("baselines"));
  std::filesystem::create_symlink("baselines", dev.Path("baselines"));
  EXPECT_THAT(ErrorOf(dev.Load({.trust = dev.Commit()})), HasSubstr("its links form a loop"));
}

TEST_F(ProjectTest, OnlyWhatTheBaseLacksIsNew) {
  UseGit();
  dev.Commit();
  dev.Write("noworse.yaml", RulesWith("{branch: data}", "{s: s.csv, t: t.csv}"));
  dev.Write("sub/noworse.yaml", RulesWith("{branch: data}"));
  const auto project = *dev.Open({.base = "main"});
  EXPECT_FALSE(project->IsNewSinceBase({.name = "s"}));
  EXPECT_TRUE(project->IsNewSinceBase({.name = "t"}));
  EXPECT_FALSE((*dev.Open())->IsNewSinceBase({.name = "t"}));
  EXPECT_TRUE((*dev.Open({.config = "sub/noworse.yaml", .base = "main", .trust = "@base"}))
                  ->IsNewSinceBase({.name = "s"}));
  EXPECT_THAT(ErrorOf(dev.Open({.config = "sub/noworse.yaml", .trust = "main"})),
              HasSubstr("does not exist at"));
}

TEST_F(ProjectTest, TheBranchIsWrittenWithoutTouchingTheCheckout) {
  UseGit();
  dev.Commit();
  dev.Write("staged", "x");
  dev.Git("add staged");
  const std::string index = Contents(dev.Path(".git/index"));
  for (const double value : {1, 2, 1}) dev.Record(value);
  EXPECT_EQ(Contents(dev.Path(".git/index")), index);
  EXPECT_EQ(dev.Git("status --porcelain"), "A  staged");
  EXPECT_THAT(ValuesOf(dev.Load()), ElementsAre(1, 2));
  dev.Accept(7);
  EXPECT_THAT(ValuesOf(dev.Load()), ElementsAre(7));
  EXPECT_TRUE(dev.Load()->records[0].accepted);
}

TEST_F(ProjectTest, RulesFilesInTwoFoldersKeepTheirRecordsApart) {
  UseGit();
  dev.Write("a b/noworse.yaml", RulesWith("{branch: data}"));
  dev.CommitAndRecord(1);
  dev.Record(2, {.config = "a b/noworse.yaml"});
  EXPECT_THAT(ValuesOf(dev.Load()), ElementsAre(1));
  EXPECT_THAT(ValuesOf(dev.Load({.config = "a b/noworse.yaml"})), ElementsAre(2));
}

TEST_F(ProjectTest, TheBaselineIsChosenByAncestry) {
  UseGit();
  dev.CommitAndRecord(90);
  const std::string recorded = dev.CommitAndRecord(100);
  dev.Commit();
  dev.Git("branch topic");
  dev.CommitAndRecord(70);
  dev.Git("switch -q topic");
  dev.CommitAndRecord(150);
  dev.Commit();
  for (const ProjectOptions& options : {ProjectOptions{.base = "main"}, ProjectOptions()}) {
    const absl::StatusOr<Baseline> baseline = dev.Load(options);
    ASSERT_THAT(ValuesOf(baseline), ElementsAre(90, 100));
    EXPECT_EQ(baseline->records.back().commit, recorded);
    EXPECT_EQ(baseline->distance, 1);
    EXPECT_EQ(baseline->origin, "branch data, at or before the merge base with main");
  }
  dev.Git("switch -q main");
  dev.Git("merge -q --no-ff topic -m merge");
  EXPECT_THAT(ValuesOf(dev.Load()), ElementsAre(90, 100, 70));
}

TEST_F(ProjectTest, AShallowSingleBranchCloneFetchesWhatItNeeds) {
  UseGit();
  dev.CommitAndRecord(1);
  dev.Git("tag -a v1 -m v1");
  dev.CommitAndRecord(2, push);
  for (int i = 0; i < 40; ++i) dev.Git("commit -q --allow-empty -m more");
  dev.Git("switch -qc topic");
  for (int i = 0; i < 5; ++i) dev.Commit();
  dev.Git("push -q --tags origin main topic");
  int clones = 0;
  const auto shallow = [&] { return CloneAs(std::to_string(++clones), "--depth 1 -b topic"); };
  for (const char* base : {"main", "origin/main", "HEAD~5", ""}) {
    const absl::StatusOr<Baseline> baseline = shallow().Load({.base = base});
    ASSERT_THAT(ValuesOf(baseline), ElementsAre(1, 2)) << base;
    EXPECT_EQ(baseline->distance, 40);
  }
  EXPECT_THAT(ValuesOf(shallow().LoadAgainst({.tag = "v*"})), ElementsAre(1));
  EXPECT_THAT(ValuesOf(shallow().LoadAgainst({.ref = "v1"})), ElementsAre(1));

  const Checkout full = CloneAs("full", "--single-branch -b topic");
  EXPECT_THAT(ValuesOf(full.Load({.base = "main"})), ElementsAre(1, 2));
  EXPECT_EQ(full.Git("rev-parse --is-shallow-repository"), "false");

  const Checkout cut_off = shallow();
  std::filesystem::rename(scratch.Path("origin.git"), scratch.Path("gone.git"));
  EXPECT_THAT(ErrorOf(cut_off.Load({.base = "main"})),
              HasSubstr("run `git fetch origin main:refs/remotes/origin/main`"));
  EXPECT_THAT(ErrorOf(cut_off.Load({.base = "HEAD~5"})), HasSubstr("git fetch --unshallow origin"));
  EXPECT_THAT(ErrorOf(cut_off.Load({.base = "HEAD"})), HasSubstr("run `git fetch origin data:"));
  EXPECT_THAT(full.Load({.base = "main"})->origin, HasSubstr("as last fetched"));
}

TEST_F(ProjectTest, AgainstReadsAFolderAsItWasAtTheLastRelease) {
  UseGit("{dir: baselines}");
  for (const std::string tag : {"v1", "v2", "nightly"}) {
    dev.Accept(tag[1]);
    dev.Commit();
    dev.Git("tag " + tag);
  }
  EXPECT_THAT(ValuesOf(dev.LoadAgainst({.tag = "v*"})), ElementsAre('2'));
  EXPECT_THAT(ValuesOf(dev.LoadAgainst({.ref = "HEAD~2"})), ElementsAre('1'));
  EXPECT_THAT(ValuesOf(dev.LoadAgainst({.tag = "release-*"})), IsEmpty());
}

TEST_F(ProjectTest, RunsOfOneCommitFromTwoClonesAreBothKept) {
  UseGit();
  dev.Commit();
  dev.Git("push -q origin main");
  const Checkout other = CloneAs("other", "--depth 1");
  other.Record(2);
  dev.Record(1, push);
  other.Record(3, push);
  dev.Record(4, push);
  EXPECT_THAT(ValuesOf(CloneAs("third", "").Load()), ElementsAre(1, 2, 3, 4));
}

TEST_F(ProjectTest, ARefusedPushLosesNothing) {
  UseGit();
  dev.Commit();
  const std::string hook =
      scratch.Write("origin.git/hooks/pre-receive", "#!/bin/sh\necho no >&2\nexit 1\n");
  std::filesystem::permissions(hook, std::filesystem::perms::owner_all);
  EXPECT_THAT(dev.TryRecord(1, push), HasSubstr("cannot push data to origin (remote: no"));
  std::filesystem::remove(hook);
  dev.CommitAndRecord(2, push);
  dev.Git("push -q origin main");
  EXPECT_THAT(ValuesOf(CloneAs("other", "").Load()), ElementsAre(1, 2));
}

TEST_F(ProjectTest, ABranchOfCodeIsNeverWritten) {
  UseGit("{branch: main}");
  dev.Commit();
  EXPECT_THAT(dev.TryRecord(1), HasSubstr("is checked out"));
  dev.Git("switch -qc topic");
  dev.Commit();
  EXPECT_THAT(dev.TryRecord(1), HasSubstr("holds code"));
}

TEST_F(ProjectTest, UsersTextIsNeverAGitOption) {
  UseGit();
  dev.Commit();
  const std::string option = Cat("--output=", scratch.Path("made"));
  for (const std::string& ref :
       {option, std::string("main:other"), std::string("+main"), std::string("*")}) {
    EXPECT_THAT(ErrorOf(dev.Open({.base = ref})), HasSubstr("names no commit")) << ref;
    EXPECT_THAT(ErrorOf(dev.Open({.trust = ref})), HasSubstr("names no commit")) << ref;
    EXPECT_THAT(ErrorOf(dev.LoadAgainst({.ref = ref})), HasSubstr("names no commit")) << ref;
  }
  for (const char* store : {"{branch: '-f'}", "{branch: 'a:b'}", "{branch: d, remote: '--all'}"}) {
    dev.Write("noworse.yaml", RulesWith(store));
    EXPECT_THAT(dev.TryRecord(1), HasSubstr("noworse.yaml:")) << store;
  }
  EXPECT_FALSE(PathExists(scratch.Path("made")));
}

TEST_F(ProjectTest, PruningABranchKeepsTheNewestAndTheTagged) {
  UseGit();
  dev.CommitAndRecord(1);
  dev.CommitAndRecord(2);
  dev.Git("tag -a v1 -m v1");
  dev.CommitAndRecord(3);
  dev.Commit();
  dev.Git("tag v2");  // Served by the record before it.
  for (const double value : {4, 5, 6}) dev.CommitAndRecord(value, push);
  dev.Git("push -q --tags origin main");
  CloneAs("job", "--depth 1").Prune(2, push);
  dev.CommitAndRecord(7, push);
  EXPECT_THAT(ValuesOf(dev.History()), ElementsAre(2, 3, 5, 6, 7));
}

TEST_F(ProjectTest, PruningAFolderKeepsTheNewestAndTheTagged) {
  UseGit("{dir: baselines}");
  dev.CommitAndRecord(1);
  dev.Git("tag v1");
  for (const double value : {2, 3, 4}) dev.CommitAndRecord(value);
  dev.Prune(1);
  EXPECT_THAT(ValuesOf(dev.History()), ElementsAre(1, 4));
}

}  // namespace
}  // namespace noworse::testing::project_test
