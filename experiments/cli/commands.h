#pragma once

#include <vector>

#include "experiments/cli/arguments.h"

namespace mtbo {

const std::vector<Command>& commands();

ExitStatus command_run(const Arguments& arguments);
ExitStatus command_reproduce(const Arguments& arguments);
ExitStatus command_report(const Arguments& arguments);
ExitStatus command_explain(const Arguments& arguments);
ExitStatus command_merge(const Arguments& arguments);
ExitStatus command_compare(const Arguments& arguments);
ExitStatus command_list(const Arguments& arguments);
ExitStatus command_show(const Arguments& arguments);
ExitStatus command_fit(const Arguments& arguments);
ExitStatus command_suggest(const Arguments& arguments);
ExitStatus command_size(const Arguments& arguments);
ExitStatus command_profile(const Arguments& arguments);
ExitStatus command_log(const Arguments& arguments);

}  // namespace mtbo
