#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mtbo/method.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// These are the methods and scenarios that configs may name, besides the built-in ones. Each of them
/// replaces a built-in one of the same name.
struct Extensions {
  std::vector<MethodEntry> methods{};
  std::vector<ScenarioEntry> scenarios{};
  /// This reads the options of a Python class, which a config names as `module:Class`. If it is empty, the
  /// class runs in a child process.
  std::function<MethodFactory(OptionReader&, const std::string& name)> configure_class{};
};

}  // namespace mtbo
