#pragma once

#include "experiments/own_data/analysis.h"
#include "experiments/report/page.h"
#include "experiments/support/json.h"

namespace mtbo {

/// The content of fit.json.
Json analysis_as_json(const Analysis& analysis);
Page analysis_page(const Analysis& analysis);

}  // namespace mtbo
