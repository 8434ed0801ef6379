#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "io/json.h"
#include "model/rows.h"
#include "readers/benchmarks/measures.h"

// How tools' results are named, where imported history must name them as their readers do.
namespace noworse {

// "tests/test_a.py::TestB::test_c[1]" is test_c[1] in the group "tests/test_a.py::TestB".
Identity PytestIdentity(std::string_view fullname);

// "mode=avgt size=10 threads=4". One thread goes without saying.
std::string JmhVariant(std::string_view mode, std::string_view parameters,
                       std::string_view threads);

// `time` for a scoreUnit such as "us/op", `throughput` for "ops/ms". `at` is for the error.
absl::StatusOr<Measure> JmhMeasure(std::string_view unit, Json at);

}  // namespace noworse
