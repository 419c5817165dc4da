#pragma once

#include <string>

#include "experiments/plot/page.h"

namespace mtbo {

/// Returns one page that needs no other file and runs no script. Its figures are read from their SVG files.
std::string as_html(const Page& page, const Path& figure_folder);

}  // namespace mtbo
