#pragma once

#include <map>

#include "experiments/plot/page.h"

namespace mtbo {

/// How one label is drawn. No two share a colour or a dash, so they differ in grey too.
struct Look {
  const char* colour;
  /// gnuplot's point type.
  int marker;
  /// Lengths of line and gap in turn; empty is solid.
  std::vector<int> dashes;
};

using Looks = std::map<std::string, Look>;

/// For each series of a page. The built-in methods and models look the same in every report, and no other
/// label looks like one that it shares a figure with.
Looks choose_looks(const Page& page);

}  // namespace mtbo
