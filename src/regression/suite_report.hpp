#pragma once

#include "regression/image_suite.hpp"

namespace smear {

/// Such as "5 passed, 1 failed".
std::string suite_summary(std::span<const SuiteCase> cases);
/// One page that needs no other file, with the failures first.
std::string html_report(std::span<const SuiteCase> cases);
std::string junit_report(std::span<const SuiteCase> cases);

}  // namespace smear
