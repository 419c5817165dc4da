#pragma once

#include "experiments/advisor/analysis.h"
#include "experiments/base/json.h"
#include "experiments/plot/page.h"

namespace mtbo {

/// With its simulator's name, unless that is the most useful one.
std::string name_of(const Contender& contender, const ModelAverage& average, const Problem& problem);

/// By parameter, but for fixed ones. A choice has the shortest of its labels'.
std::vector<NamedValue> lengthscales_of(const MetricAnalysis& metric, const Space& space);

/// The content of arms.csv.
Table arms_table(const Analysis& analysis);

/// The content of fit.json.
Json analysis_as_json(const Analysis& analysis);
Page analysis_page(const Analysis& analysis);

}  // namespace mtbo
