#pragma once

#include <vector>

#include "mtbo/method.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// Methods and scenarios that configs may name, besides the built-in ones. One of these wins over a built-in
/// one of the same name that release 1.0 did not have.
struct Extensions {
  std::vector<MethodEntry> methods{};
  std::vector<ScenarioEntry> scenarios{};
};

}  // namespace mtbo
