#include "gate/remarks.h"

#include <utility>

#include "base/text.h"

namespace noworse {
namespace {

void AddEach(const std::vector<std::string>& more, std::vector<std::string>& lines) {
  for (const std::string& line : more) AddOnce(lines, line);
}

}  // namespace

void Remarks::Add(const Remarks& more) {
  for (const auto list : {&Remarks::errors, &Remarks::alerts, &Remarks::warnings, &Remarks::notes,
                          &Remarks::checkouts})
    AddEach(more.*list, this->*list);
}

std::string Remarks::WithoutCheckouts(std::string text) const {
  for (const std::string& folder : checkouts) text = ReplaceAll(text, Cat(folder, "/"), "");
  return text;
}

void AddRemarks(const Remarks& remarks, Report& report) {
  report.errors.insert(report.errors.begin(), remarks.errors.begin(), remarks.errors.end());
  AddEach(remarks.alerts, report.alerts);
  AddEach(remarks.warnings, report.warnings);
  AddEach(remarks.notes, report.notes);
  if (remarks.checkouts.empty()) return;
  for (std::vector<std::string>* messages : {&report.warnings, &report.errors}) {
    for (std::string& message : std::exchange(*messages, {}))
      AddOnce(*messages, remarks.WithoutCheckouts(std::move(message)));
  }
}

}  // namespace noworse
