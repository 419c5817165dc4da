#pragma once

#include "experiments/embedding/basics.h"
#include "mtbo/advisor.h"

namespace mtbo::embedding {

/// Returns the experiment's problem in the form of the problem file.
std::string problem_json(const Experiment& experiment);
/// Returns the content of fit.json.
std::string advice_json(const Advice& advice);
/// Returns the content of arms.csv.
Columns arms_of(const Advice& advice);
/// Returns the predictions for the arms in a CSV text.
Columns predictions_of(const Advice& advice, const std::string& arms);
/// Returns a row for each arm and each control of a batch.
Columns arms_of(const NextBatch& batch, const Problem& problem);

}  // namespace mtbo::embedding
