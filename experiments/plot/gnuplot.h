#pragma once

#include <vector>

#include "experiments/plot/page.h"

namespace mtbo {

/// Writes NAME.svg and NAME.pdf, one column wide, for each figure. Throws ChildError.
void draw_figures(const std::vector<Figure>& figures, const Path& folder);

}  // namespace mtbo
