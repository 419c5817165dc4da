#pragma once

#include "experiments/plot/chart.h"

namespace mtbo {

/// Returns the gnuplot commands that write NAME.svg and NAME.pdf into the current folder.
std::string script_of(const Chart& chart, const PageStyle& style);

}  // namespace mtbo
