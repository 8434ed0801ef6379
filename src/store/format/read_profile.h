#pragma once

#include "model/profile.h"
#include "store/format/record_lines.h"

namespace noworse::format_read {

// Reads a baseline's @profile sections, whose frames name `rows`. Both arguments outlive it.
class ProfileReader {
 public:
  ProfileReader(RecordLines& lines, const Rows& rows) : lines_(lines), rows_(rows) {}

  absl::Status Read(Profile& profile);

 private:
  absl::Status ReadTree(std::string_view directive, std::string_view group, CallTree& tree);
  void ReserveNodes(CallTree& tree);

  RecordLines& lines_;
  const Rows& rows_;
  bool reserved_nodes_ = false;  // The file's size is a guide only for its first large tree.
};

}  // namespace noworse::format_read
