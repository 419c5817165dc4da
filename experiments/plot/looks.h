#pragma once

#include <map>

#include "experiments/plot/page.h"

namespace mtbo {

/// A look says how one label is drawn. No two looks share a colour or a dash, so they differ in grey too.
struct Look {
  const char* colour;
  /// This is gnuplot's point type.
  int marker;
  /// The lengths of line and gap alternate. A solid line has none.
  std::vector<int> dashes;
};

using Looks = std::map<std::string, Look>;

/// Returns a look for each series of a page. The built-in methods and models look the same in every report,
/// and no other label looks like one that it shares a figure with.
Looks choose_looks(const Page& page);

}  // namespace mtbo
