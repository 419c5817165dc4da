#pragma once

/// A chart says what a figure holds, as plain data. gnuplot and matplotlib only lay it out and draw it.

#include <array>

#include "experiments/base/json.h"
#include "experiments/plot/looks.h"
#include "experiments/plot/typesetting.h"

namespace mtbo {

/// The height of a row with a one-line name, in units of the font's size.
inline constexpr double kRowHeight = 1.5;

struct ChartAxis {
  std::string label{};
  Scale scale;
  /// If there are names, they stand at 0, 1, 2 and so on, in place of numbered tics.
  Texts names{};
  bool has_grid = false;
  /// If this is true, only whole numbers get tics.
  bool is_whole = false;
};

struct Stroke {
  std::string colour{};
  /// The width is relative to the back end's usual line.
  double width = 1;
  /// The lengths of line and gap alternate. A solid line has none.
  std::vector<int> dashes{};
};

/// A layer draws one series. Its numbers lie within the limits of the axes.
struct Layer {
  std::string label{};
  Stroke stroke{};
  /// Each point has a position, a value and an interval, which is the value itself if none is known.
  std::vector<double> positions{}, values{}, lows{}, highs{};
  bool has_line = false;
  bool has_band = false;
  bool has_error_bars = false;
  /// This is gnuplot's point type, or 0 for no markers.
  int marker = 0;
  double marker_scale = 1;
  /// Markers are drawn at every `marker_step`th point, starting with `first_marker`.
  std::size_t first_marker = 0, marker_step = 1;
};

/// A rule is a straight line between two points.
struct ChartRule {
  std::array<double, 2> x, y;
  Stroke stroke;
  bool is_in_front = false;
};

/// A tile is a unit square that is centred on (x, y).
struct Tile {
  double x, y;
  /// The shade runs from -1 to 1 through the chart's palette.
  double shade;
  std::string text;
};

struct Chart {
  std::string name, title;
  ChartAxis x, y;
  /// If this is true, positions count rows from the top down, and values run along x.
  bool has_rows = false;
  /// Rows must be at least this high, in units of the font's size, to keep their layers apart.
  double row_height = kRowHeight;
  /// This much room, in the same unit, lies under the last row. The limits of y include it.
  double footer_height = 0;
  bool has_legend = false;
  std::vector<Layer> layers{};
  std::vector<ChartRule> rules{};
  std::vector<Tile> tiles{};
  /// A map has three colours, for the shades -1, 0 and 1. Other charts have none.
  Texts palette{};
};

/// Returns the chart of a figure that `prepare_figures` has kept.
Chart chart_of(const Figure& figure, const Looks& looks);

/// Returns an object with the chart's members. An axis has `limits` and `is_logarithmic` for its scale.
Json chart_as_json(const Chart& chart);

}  // namespace mtbo
