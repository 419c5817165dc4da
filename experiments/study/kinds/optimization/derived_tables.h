#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiments/study/kinds/optimization/outcomes.h"

namespace mtbo {

/// The statistics of an optimization study, by file name: summary, comparisons, ranks, savings and
/// correlation. docs/reference.md defines their columns.
std::map<std::string, Table> derived_tables(const Manifest& manifest, const std::vector<CellOutcomes>& cells);

}  // namespace mtbo
