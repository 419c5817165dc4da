#pragma once

#include <string>
#include <vector>

#include "mtbo/extensions.h"

namespace mtbo {

/// Does what `mtbo ARGUMENTS` does, and returns its exit status. It alone in the library touches the process:
/// it prints, and while a study runs, SIGINT, SIGTERM, SIGHUP and SIGQUIT end the process.
int run_command(const std::vector<std::string>& arguments, const Extensions& extensions = {});

}  // namespace mtbo
