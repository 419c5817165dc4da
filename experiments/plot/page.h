#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/numerics/statistics.h"
#include "experiments/base/files.h"
#include "experiments/base/text.h"
#include "mtbo/table.h"

namespace mtbo {

struct Mark {
  double x = 0;
  /// With its interval, if it has one.
  Estimate y;
};

struct Series {
  enum class Style : std::uint8_t { kLine, kDashed, kPoints, kCloud };

  /// A label has one colour throughout a page.
  std::string label;
  Style style = Style::kLine;
  std::vector<Mark> marks{};
  /// The label that chooses its look, if it is shown under another.
  std::string identity{};

  [[nodiscard]] const std::string& key() const { return identity.empty() ? label : identity; }
};

/// Tiles that are coloured by the sign and size of their values.
struct Grid {
  Texts columns{};
  /// From the bottom up.
  Texts rows{};
  /// By row, then by column.
  std::vector<std::vector<double>> values{};
};

struct Figure {
  /// Of its files, before it is made safe and unique.
  std::string name;
  std::string title;
  std::string x_label;
  std::string y_label;
  std::string caption;
  std::vector<Series> series{};
  /// If given, a mark's x is an index into these, and the figure is turned: one row for each.
  Texts categories{};
  bool diagonal = false;
  /// A value of y to rule a line at.
  double rule = kNaN;
  bool log_x = false;
  bool log_y = false;
  /// Draws series a little apart along x, where their marks would hide each other.
  bool spread_series = false;
  /// If it has rows, the figure is a map, and a mark's x and y count columns and rows.
  Grid grid{};

  /// Of a figure with categories: ranges of values that a bar joins.
  std::vector<std::pair<double, double>> ties{};

  /// A row of its own with one mark, coloured as `label` is elsewhere.
  void add_category(const std::string& label, const Estimate& value);
};

struct Section {
  std::string title;
  Table table{};
  /// Paragraphs after the table.
  Texts notes{};
  std::vector<Figure> figures{};
  /// The command that makes its numbers and figures again.
  std::string command{};
};

/// A table that is written as NAME.tex.
struct PaperTable {
  struct Row {
    Texts cells;
    /// Marks its second cell.
    bool is_best = false;
  };
  struct Group {
    std::string title;
    std::vector<Row> rows{};
  };

  std::string name;
  std::string caption;
  Texts columns;
  std::vector<Group> groups{};
};

/// The tables of those sections that have the columns of the first.
PaperTable paper_table_of(const std::string& name, const std::vector<Section>& sections);

/// Of every figure.
struct PageStyle {
  /// In inches: one column of a two-column page.
  double width = 3.4;
  /// In points.
  double font_size = 8;
};

struct Page {
  std::string title;
  std::string subtitle;
  std::vector<Section> sections{};
  std::vector<PaperTable> paper_tables{};
  PageStyle style{};
};

inline std::string format_estimate(const Estimate& estimate) {
  return format_interval(estimate.value, estimate.low, estimate.high);
}

/// The tables and notes, for a terminal.
std::string as_plain_text(const Page& page);

/// Drops the marks that are not finite, and the series and figures that this leaves empty. Each remaining
/// figure gets a name that is safe for a file and unique on the page.
void prepare_figures(Page& page);

/// Writes figures/, the .tex files and report.html. If figures cannot be drawn, writes the page without those
/// and gives a warning, with `redraw` as the command to repeat.
[[nodiscard]] std::optional<std::string> write_report(Page page, const Path& folder,
                                                      const std::string& redraw);

}  // namespace mtbo
