#pragma once

#include <vector>

#include "engine/numerics/statistics.h"
#include "experiments/base/session.h"
#include "experiments/study/kind.h"

namespace mtbo {

/// Cells past this many get tables, but no figures of their own.
inline constexpr std::size_t kMostCellsDrawn = 24;

Page study_page(const Results& results);

/// Writes a page into a result folder. Warns and returns false if it has to go without figures. `command`
/// redraws it, if `mtbo report` on the folder does not.
bool draw_page(const Page& page, const Path& folder, Session& session, const std::string& command = "");

std::string objective_of(const StoredCell& cell);
std::string unit_of(const StoredCell& cell);
/// Returns the estimate in the columns `value`, `low` and `high`, or NaN if the table has no such row.
Estimate estimate_in(const Table& table, const std::string& value, std::size_t row = 0,
                     const std::string& suffix = "");
Series cloud_of(const std::string& label, Values x, Values y);

}  // namespace mtbo
