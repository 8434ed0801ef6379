#pragma once

#include <string>

#include "judge/check/decide.h"

// The sentences for the reasons that the noise models and the decision give.
namespace noworse {

// What the figures do not show; empty if there is nothing to say.
std::string NoteOn(const Outcome& outcome);
std::string NoteOn(const Excuse& excuse, const Values& values);
std::string NoteOn(const Evidence& evidence, const Metric& metric);
std::string NoteOn(const WaiverMatch& match);
// What differed when a slower benchmark was simulated. Empty if it was not, or if nothing did.
std::string NoteOnSimulation(const Outcome& outcome);

}  // namespace noworse
