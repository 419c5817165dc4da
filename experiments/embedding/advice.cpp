#include "experiments/embedding/advice.h"

#include <algorithm>

#include "experiments/advisor/fit_output.h"
#include "experiments/advisor/states.h"
#include "experiments/bench/problem_format.h"

namespace mtbo::embedding {

std::string problem_json(const Experiment& experiment) {
  return problem_as_json(experiment.state().data.file).dump();
}

std::string advice_json(const Advice& advice) { return analysis_as_json(advice.state->analysis).dump(); }

Columns arms_of(const Advice& advice) { return columns_of(arms_table(advice.state->analysis)); }

Columns predictions_of(const Advice& advice, const std::string& arms) {
  return columns_of(advice.predict(advice.state->experiment.parse_arms(arms)));
}

Columns arms_of(const NextBatch& batch, const Problem& problem) {
  Table table{{"arm_name", "trial_type", "trial_index"}};
  for (const Parameter& parameter : problem.parameters)
    table.columns.push_back(table.has(parameter.name) ? qualified(parameter.name) : parameter.name);
  for (const auto* arms : {&batch.arms, &batch.controls}) {
    for (const NamedArm& arm : *arms) {
      std::vector<Field> row{arm.name, batch.source, batch.trial_index};
      std::ranges::transform(problem.parameters, arm.parameters, std::back_inserter(row), value_as_field);
      table.add(std::move(row));
    }
  }
  return columns_of(table, problem.parameters);
}

}  // namespace mtbo::embedding
