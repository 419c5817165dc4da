#pragma once

#include <string>

#include "mtbo/gate.h"

namespace mtbo {

std::string as_plain_text(const Comparison& comparison);
std::string as_markdown(const Comparison& comparison);
/// In JUnit's terms, a regression is a failure, missing runs are an error, and an inconclusive cell is
/// skipped.
std::string as_junit(const Comparison& comparison);
std::string as_json(const Comparison& comparison);

}  // namespace mtbo
