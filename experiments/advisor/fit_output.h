#pragma once

#include "experiments/advisor/analysis.h"
#include "experiments/base/json.h"
#include "experiments/plot/page.h"

namespace mtbo {

/// The content of fit.json.
Json analysis_as_json(const Analysis& analysis);
Page analysis_page(const Analysis& analysis);

}  // namespace mtbo
