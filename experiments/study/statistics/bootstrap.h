#pragma once

#include <functional>
#include <vector>

#include "engine/numerics/statistics.h"

namespace mtbo {

/// A statistic of items 0 to count - 1, with the 95% percentile interval of 1,000 fixed resamples.
Estimate bootstrap(std::size_t count, const std::function<double(const std::vector<int>& chosen)>& statistic);

/// The mean of zeros and ones with its 95% Wilson interval, which keeps a width at 0 and 1.
Estimate estimate_share(Values values);

}  // namespace mtbo
