#pragma once

#include <vector>

#include "experiments/plot/page.h"
#include "experiments/store/manifest.h"

namespace mtbo {

/// Cells past this many get tables, but no figures of their own.
inline constexpr std::size_t kMostCellsDrawn = 24;

/// The report of a result folder, from its manifest and tables alone.
Page study_page(const Path& folder, const Manifest& manifest);

std::vector<Section> optimization_sections(const Path& folder, const Manifest& manifest);
/// What only several cells together show; it has no figures if there is one cell.
Section overview_section(const Path& folder, const Manifest& manifest);
std::vector<Section> bias_sections(const Path& folder, const Manifest& manifest);
std::vector<Section> drift_sections(const Path& folder, const Manifest& manifest);
std::vector<Section> cross_validation_sections(const Path& folder, const Manifest& manifest);
std::vector<Section> learning_curve_sections(const Path& folder, const Manifest& manifest);

std::string objective_of(const StoredCell& cell);
std::string unit_of(const StoredCell& cell);
/// From the columns `value`, low and high; NaN if the table has no such row.
Estimate estimate_in(const Table& table, const std::string& value, std::size_t row = 0,
                     const std::string& suffix = "");
Series cloud_of(const std::string& label, Values x, Values y);

}  // namespace mtbo
