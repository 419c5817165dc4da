#pragma once

#include <mtbo/method.h>

/// Tests the best of many random arms, by the mean of a multi-task GP plus `optimism` standard
/// deviations. It ignores constraints.
mtbo::MethodFactory configure_optimist(mtbo::OptionReader& reader);
