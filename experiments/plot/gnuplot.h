#pragma once

#include <map>

#include "experiments/plot/page.h"

namespace mtbo {

/// Writes NAME.svg and NAME.pdf for each figure of a page. Gives the cause of each that fails, by its name.
std::map<std::string, std::string> draw_figures(const Page& page, const Path& folder);

}  // namespace mtbo
