#pragma once

#include <map>

#include "experiments/plot/page.h"

namespace mtbo {

/// Writes NAME.svg and NAME.pdf for each figure of a page. Returns the cause of each failure, by the figure's
/// name.
std::map<std::string, std::string> draw_figures(const Page& page, const Path& folder);

}  // namespace mtbo
