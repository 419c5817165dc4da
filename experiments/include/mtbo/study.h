#pragma once

#include <string>
#include <vector>

#include "mtbo/method.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// Methods and scenarios that configs may name, besides the built-in ones.
struct Extensions {
  std::vector<MethodEntry> methods{};
  std::vector<ScenarioEntry> scenarios{};
};

/// Does what `mtbo ARGUMENTS` does, and gives its exit status. While a study runs, SIGINT, SIGTERM
/// and SIGHUP end the process.
int run_command(const std::vector<std::string>& arguments, const Extensions& extensions = {});

}  // namespace mtbo
