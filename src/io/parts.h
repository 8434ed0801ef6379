#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "base/status.h"
#include "io/lines.h"

// Parses one large file on several threads, in parts that start at the bounds of its records.
//
// A parser reads from the front. Whenever a core is idle, it hands the far end of what it has left
// to a fork of itself, which may do the same. The first parser merges them all, in order. A fork
// only guesses the state in which its part starts. If the guess was wrong, or the part is at fault,
// the fork is dropped and the first parser reads on through that part itself.
namespace noworse {

// A parser of lines that fall into records, such as the samples of a profile.
class RecordParser {
 public:
  virtual ~RecordParser() = default;

  // Parses all that LineReader::NextInChunk() gives.
  virtual absl::Status ParseChunk() = 0;

  // Whether enough has been read to guess the state in which later records start.
  virtual bool CanFork() const = 0;
  // Whether the line starts a record, whatever came before it. It may not be cleaned or padded.
  virtual bool StartsRecord(std::string_view line) const = 0;
  // A parser for a later part, whose first line starts a record. It runs on another thread, so it
  // shares nothing with this one.
  virtual std::unique_ptr<RecordParser> Fork(LineReader& part) const = 0;
  // Takes in a fork whose part follows the last line read, with the same effect as parsing that
  // part. If that cannot be promised, it returns false and has no effect.
  virtual bool Merge(const RecordParser& fork) = 0;
};

// Is asked after each chunk, from any thread. Given how many bytes a parser has left, it says how
// many of them to keep at least, or nothing if the parser is to keep them all for now.
using CutChooser = std::function<std::optional<uint64_t>(uint64_t bytes_left)>;

// Cuts in half whenever fewer than `jobs` threads are busy, unless too little is left to repay it.
CutChooser HalveForIdleCores(int jobs);

// Has `parser` parse all of `lines`. There is no cut if `choose_cut` is null, or if the input
// cannot be split. The result does not depend on the cuts, but the wording of an error may: see
// Input::Rewind().
absl::Status ParseInParts(LineReader& lines, RecordParser& parser, const CutChooser& choose_cut);

}  // namespace noworse
