#include "sources/receipt.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <cstdlib>
#include <string_view>

#include "base/text.h"

namespace noworse {
namespace {

// The fields end in NUL, since a path may hold any other byte.
constexpr std::string_view kReceiptHeading = "noworse receipt 1";

std::string_view TakeField(std::string_view& text) { return ConsumeUntil(text, '\0'); }

int64_t TakeNumber(std::string_view& text) {
  int64_t number = 0;
  return absl::SimpleAtoi(std::string(TakeField(text)), &number) ? number : 0;
}

}  // namespace

const Receipt::File* Receipt::Find(const std::string& folder, const std::string& path) const {
  const auto found = files.find(RelativePath(path, folder));
  return found != files.end() && found->second.stamp == StampOf(path) ? &found->second : nullptr;
}

std::string ReceiptPath(const std::string& folder, const Source& source) {
  return JoinPath(folder, Cat(kMeasuredFolder, "/.receipts/", source.name));
}

void Receipt::FollowCopies(const std::string& path, const std::string& folder) {
  const int64_t copied = StampOf(path).value_or(Stamp()).modified;
  if (copied < time + kOneBatch) return;
  for (auto& [name, file] : files) {
    const std::optional<Stamp> now = StampOf(JoinPath(folder, name));
    if (now && now->bytes == file.stamp.bytes && std::abs(now->modified - copied) < kOneBatch)
      file.stamp = *now;
  }
}

std::optional<Receipt> ReadReceipt(const std::string& path) {
  const std::string whole = ReadFile(path).value_or("");
  std::string_view text = whole;
  if (TakeField(text) != kReceiptHeading) return std::nullopt;
  Receipt receipt = {.state = static_cast<Receipt::State>(TakeNumber(text)),
                     .recipe = std::string(TakeField(text)),
                     .time = TakeNumber(text),
                     .tree = {std::string(TakeField(text))}};
  for (std::string_view kind; (kind = TakeField(text)) != "end";) {
    const std::string name(TakeField(text));
    if (kind == "edit") {
      receipt.tree.edits[name] = TakeField(text);
    } else if (kind == "file") {
      receipt.files[name] = {{TakeNumber(text), TakeNumber(text)},
                             static_cast<Receipt::Role>(TakeNumber(text))};
    } else {
      return std::nullopt;
    }
  }
  return receipt;
}

void WriteReceipt(const std::string& path, const Receipt& receipt) {
  std::string text;
  const auto add = [&](const auto&... fields) {
    ((text += absl::StrCat(fields), text += '\0'), ...);
  };
  add(std::string(kReceiptHeading), static_cast<int>(receipt.state), receipt.recipe, receipt.time,
      receipt.tree.commit);
  for (const auto& [name, id] : receipt.tree.edits) add("edit", name, id);
  for (const auto& [name, file] : receipt.files)
    add("file", name, file.stamp.modified, file.stamp.bytes, static_cast<int>(file.role));
  add("end");
  WriteFileAtomically(path, text).IgnoreError();
}

}  // namespace noworse
