#pragma once

#include <optional>

#include "engine/model/belief.h"
#include "experiments/advisor/screening.h"

namespace mtbo {

/// A search sees only smooth models, which know nothing of a surprising control. Where such a control makes a
/// relative bound stricter, this function treats it as a baseline, so that the bound follows its own results.
std::vector<MetricEvidence> with_surprising_controls_as_baselines(const Problem& problem,
                                                                  std::vector<MetricEvidence> metrics);

/// Returns what the method `adaptive` would believe of the problem's metrics, which need online results.
Belief believe_results(const Problem& problem, const std::vector<MetricEvidence>& metrics,
                       RandomStream random);

/// Returns what the method `auto` would believe. `metrics` may go on past the problem's, with others that the
/// simulators report.
Belief believe_stacked(const Problem& problem, std::vector<MetricEvidence> metrics, RandomStream random);

/// Returns a belief for the time before any online result: a GP of the simulator with the most rows, plus an
/// unknown bias, or the stacked model that `auto` starts with. A constraint that the simulator cannot judge
/// is left out, with a note. It returns nothing if the simulator has too few results of the objective.
std::optional<Belief> believe_simulator(const Problem& problem, const std::vector<MetricEvidence>& metrics,
                                        bool is_stacked, RandomStream random, Texts& notes);

}  // namespace mtbo
