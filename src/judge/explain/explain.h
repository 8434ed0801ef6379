#pragma once

#include <span>
#include <string>

#include "judge/check/base_failures.h"
#include "judge/check/judgement.h"
#include "judge/explain/causes.h"
#include "model/report.h"

// The last step of judging: turns a decision into the report. Only this step sees what the output
// flags ask for, and it changes no status.
namespace noworse {

struct ExplainOptions {
  std::string testbed;
  bool all = false;                 // Lists every series, not only the largest changes.
  bool only_worst = false;          // Of a long list of failing rows, the rest may be only counted.
  bool pictures = false;            // Adds call trees and hot spots, which take time.
  bool measurements = false;        // Adds the value of every gated series.
  std::vector<std::string> inputs;  // Of a `diff`, whose series may stand side by side.
  SourceFiles files;
  BaseFailures base_failures;
  Names new_sources;  // See SourceSummary::is_new.
};

Report Explain(const Judgement& judgement, const ExplainOptions& options);

// The report of a comparison that no rule gates. The selections are of that comparison.
Report ExplainChanges(const Comparison& comparison, std::span<const Selection> selections,
                      const ExplainOptions& options);

}  // namespace noworse
