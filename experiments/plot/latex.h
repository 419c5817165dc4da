#pragma once

#include "experiments/plot/page.h"

namespace mtbo {

/// A `tabular` that needs only the package booktabs. Every text stays text.
std::string as_latex(const PaperTable& table);

}  // namespace mtbo
