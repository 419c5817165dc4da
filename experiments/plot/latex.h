#pragma once

#include "experiments/plot/page.h"

namespace mtbo {

/// Returns a `tabular` that needs only the package booktabs. No text of the table can act as a command.
std::string as_latex(const PaperTable& table, const std::map<std::string, std::string>& latex_names = {});

}  // namespace mtbo
