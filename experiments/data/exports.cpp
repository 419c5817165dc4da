#include "experiments/data/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

namespace mtbo {
namespace {

std::string name_of_listed(std::size_t place) { return fmt::format("{}[{}]", kOptunaConstraints, place); }

}  // namespace

bool is_from_optuna(const Sheet& sheet) {
  return std::ranges::any_of(
             sheet.header(),
             [](const std::string& header) { return normalized(header).starts_with("params_"); }) ||
         (sheet.find("number") && sheet.find("state"));
}

bool is_from_ax(const Sheet& sheet) { return sheet.find("trial_status") && sheet.find("arm_name"); }

bool is_ax_data(const Sheet& sheet) {
  static const Texts known{"",
                           "arm_name",
                           "trial_index",
                           "trial_type",
                           "trial_status",
                           "metric_name",
                           "metric_signature",
                           "mean",
                           "sem",
                           "n",
                           "step",
                           "start_time",
                           "end_time",
                           "frac_nonnull",
                           "random_split",
                           "fidelities"};
  return sheet.find("arm_name") && sheet.find("metric_name") &&
         std::ranges::all_of(sheet.header(), [](const std::string& header) {
           return std::ranges::count(known, normalized(header)) > 0;
         });
}

Texts add_optuna_constraints(const Sheet& sheet, Problem& problem) {
  Texts names;
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    const std::string header = normalized(sheet.header()[column]);
    const Texts cells = sheet.cells_under(column);
    if (header.starts_with(std::string(kOptunaConstraints) + ":") && !cells.empty())
      names.push_back(sheet.header()[column]);
    if (header != kOptunaConstraints) continue;
    std::size_t count = 0;
    for (const std::string& cell : cells) count = std::max(count, entries_of_list(cell).size());
    for (std::size_t place = 0; place < count; ++place) names.push_back(name_of_listed(place));
  }
  if (names.size() + problem.metrics().size() > limits::kMetrics)
    sheet.refuse_header(fmt::format("more metrics and constraints than the limit of {}", limits::kMetrics));
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::count(problem.constraints, name, &Constraint::metric) > 0;
  });
  for (const std::string& name : names) problem.constraints.push_back({name, Limit::kAtMost, 0});
  return names;
}

std::optional<std::size_t> place_among_constraints(const std::string& metric) {
  for (std::size_t place = 0; metric.starts_with(kOptunaConstraints) && place < limits::kMetrics; ++place) {
    if (metric == name_of_listed(place)) return place;
  }
  return std::nullopt;
}

Texts entries_of_list(const std::string& cell) {
  Texts entries;
  // NumPy 2 writes a number in a list as np.float64(0.5).
  boost::split(entries, cell, boost::is_any_of("[](), "));
  std::erase_if(entries, [](const std::string& entry) {
    return entry.empty() || entry == "None" || (entry.starts_with("np.") && !entry.ends_with('_'));
  });
  return entries;
}

}  // namespace mtbo
