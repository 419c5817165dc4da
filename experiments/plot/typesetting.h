#pragma once

/// Where text and tics go. Widths are in units of the font's size.

#include <functional>

#include "mtbo/table.h"

namespace mtbo {

/// In Helvetica, and rather too wide than too narrow.
double width_of(std::string_view text);
double widest_of(const Texts& lines);

/// Lines no wider than `width`, broken after spaces and marks where that is possible.
Texts wrapped(const std::string& text, double width);

/// With each letter beyond ASCII, for which `replace` gives a text, replaced by that.
std::string with_letters(const std::string& text, const std::function<std::string(char32_t)>& replace);

struct Tic {
  /// From 0 to 1 along the axis.
  double place;
  std::string label;
};

/// Places values between 0 and 1, so that gnuplot never meets a range that it cannot resolve.
class Axis {
 public:
  /// With some room around the finite ones among `values`.
  Axis(const std::vector<double>& values, bool is_logarithmic);

  [[nodiscard]] double place_of(double value) const;
  /// At round numbers, whose labels do not touch on an axis of this length.
  [[nodiscard]] std::vector<Tic> tics(double length, bool is_horizontal) const;

 private:
  [[nodiscard]] std::vector<Tic> about(int count) const;

  bool is_logarithmic_;
  double least_;
  double most_;
};

}  // namespace mtbo
