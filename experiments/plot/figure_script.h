#pragma once

#include "experiments/plot/looks.h"

namespace mtbo {

/// The gnuplot commands that write NAME.svg and NAME.pdf into the current folder.
std::string script_of(const Figure& figure, const Looks& looks, const PageStyle& style);

}  // namespace mtbo
