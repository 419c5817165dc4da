#pragma once

#include "experiments/advisor/analysis.h"
#include "experiments/base/json.h"
#include "experiments/plot/page.h"

namespace mtbo {

/// Returns a model's name, followed by its simulator's unless that is the most useful simulator.
std::string name_of(const Contender& contender, const ModelAverage& average, const Problem& problem);

/// Returns a lengthscale for each parameter that is not fixed. A choice gets the shortest among its labels.
std::vector<NamedValue> lengthscales_of(const MetricAnalysis& metric, const Space& space);

/// Returns the content of arms.csv.
Table arms_table(const Analysis& analysis);

/// Returns the content of fit.json.
Json analysis_as_json(const Analysis& analysis);
/// Returns the section that says what to do, how sure that is, and what would settle it.
Section advice_section(const Analysis& analysis);
/// Returns the section that lists and draws a front, which must not be empty.
Section front_section(const Analysis& analysis);
Page analysis_page(const Analysis& analysis);

}  // namespace mtbo
