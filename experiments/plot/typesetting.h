#pragma once

/// These functions place text and tics. Widths are in units of the font's size.

#include <array>
#include <functional>

#include "mtbo/table.h"

namespace mtbo {

/// Returns the width of a text in Helvetica, erring on the wide side.
double width_of(std::string_view text);
double widest_of(const Texts& lines);

/// Returns lines no wider than `width`, broken after spaces and marks where that is possible.
Texts wrapped(const std::string& text, double width,
              const std::function<double(std::string_view)>& measure = width_of);

/// Returns the text with each non-ASCII letter replaced by what `replace` returns for it, unless that is
/// empty.
std::string with_letters(const std::string& text, const std::function<std::string(char32_t)>& replace);

struct Tic {
  /// The place runs from 0 to 1 along the axis.
  double place;
  std::string label;
};

/// A scale maps values to places from 0 to 1, so that gnuplot never meets a range that it cannot resolve.
struct Scale {
  /// These are the ends of the axis, or their decimal logarithms on a logarithmic scale.
  double least = 0, most = 1;
  bool is_logarithmic = false;

  /// Returns a scale with some room around the finite ones among `values`.
  static Scale around(const std::vector<double>& values, bool is_logarithmic);

  [[nodiscard]] std::array<double, 2> limits() const;
  [[nodiscard]] double clamped(double value) const;
  /// Returns the value that lies `share` of the axis further on.
  [[nodiscard]] double moved(double value, double share) const;
  [[nodiscard]] double place_of(double value) const;
  /// Returns tics at round numbers, whose labels do not touch on an axis of this length.
  [[nodiscard]] std::vector<Tic> tics(double length, bool is_horizontal) const;

 private:
  [[nodiscard]] std::vector<Tic> about(int count) const;
};

}  // namespace mtbo
