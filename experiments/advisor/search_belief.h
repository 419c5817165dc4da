#pragma once

#include <optional>

#include "experiments/advisor/metric_data.h"

namespace mtbo {

/// What `adaptive` would believe of the problem's metrics, with every simulator in one model. They need
/// online results.
Belief believe_results(const Problem& problem, const std::vector<MetricData>& metrics, RandomStream random);

/// Before there are online results: the simulator with the most rows, plus an unknown bias. Constraints that
/// it cannot speak of are left out, with a note. None if it has too few results of the objective.
std::optional<Belief> believe_simulator(const Problem& problem, const std::vector<MetricData>& metrics,
                                        RandomStream random, Texts& notes);

/// As `auto` believes it. `metrics` may go on past the problem's, with others that the simulators report.
Belief believe_stacked(const Problem& problem, const std::vector<MetricData>& metrics, RandomStream random);

/// A problem file has no penalty, so violations are measured by each metric's spread. One such spread then
/// costs kCautiousPenalty of the objective's.
Belief in_units_of_objective(Belief belief);
inline constexpr double kCautiousPenalty = 10;

}  // namespace mtbo
