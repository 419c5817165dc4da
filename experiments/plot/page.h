#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/numerics/statistics.h"
#include "experiments/base/files.h"
#include "experiments/base/text.h"
#include "mtbo/problem.h"
#include "mtbo/table.h"

namespace mtbo {

/// More bands would hide each other and the lines. The figure's CSV file still has the intervals.
inline constexpr std::size_t kMostBands = 6;

struct Mark {
  double x = 0;
  /// The value may have an interval.
  Estimate y;
};

struct Series {
  /// In the style of segments, each pair of marks is joined by a line.
  enum class Style : std::uint8_t { kLine, kDashed, kPoints, kCloud, kSegments };

  /// A label has one colour throughout a page.
  std::string label;
  Style style = Style::kLine;
  std::vector<Mark> marks{};
  /// If the series is shown under another name, this original label chooses its look.
  std::string identity{};

  [[nodiscard]] const std::string& key() const { return identity.empty() ? label : identity; }
};

/// A grid has tiles that are coloured by the sign and size of their values.
struct Grid {
  Texts columns{};
  /// The rows run from the bottom up.
  Texts rows{};
  /// The values are indexed by row, and then by column.
  std::vector<std::vector<double>> values{};
};

struct Figure {
  /// The figure's files get this name, once it is made safe and unique.
  std::string name;
  std::string title;
  std::string x_label;
  std::string y_label;
  std::string caption;
  std::vector<Series> series{};
  /// If there are categories, each gets a row, a mark's x is an index into them, and its y runs horizontally.
  Texts categories{};
  bool diagonal = false;
  /// A reference line is drawn at this value of y.
  double rule = kNaN;
  bool log_x = false;
  bool log_y = false;
  /// This is true if x counts something, such as rounds.
  bool whole_x = false;

  /// If the grid has rows, the figure is a map, and a mark's x and y count columns and rows.
  Grid grid{};

  /// In a figure with categories, a bar joins each of these ranges of values.
  std::vector<std::pair<double, double>> ties{};

  /// The figure stands under the topic with this question, or else in the head of its section.
  std::string question{};

  /// Adds a row of its own with one mark, coloured as `label` is elsewhere.
  void add_category(const std::string& label, const Estimate& value);
};

/// A topic answers one question of a reader. It is left out if it has no notes, no table and no figure.
struct Topic {
  std::string question;
  Texts notes{};
  Table table{};
};

struct Section {
  std::string title;
  Table table{};
  /// These paragraphs follow the table.
  Texts notes{};
  std::vector<Figure> figures{};
  /// This command makes the section's numbers and figures again.
  std::string command{};
  /// These paragraphs come before the table.
  Texts opening{};
  /// If a section has topics, the figures of its head come before its table, and the topics follow.
  std::vector<Topic> topics{};
};

/// A paper table is written as NAME.tex.
struct PaperTable {
  struct Row {
    Texts cells;
    /// The best row has its second cell in bold.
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

/// Returns one table that joins those of the sections with the same columns as the first.
PaperTable paper_table_of(const std::string& name, const std::vector<Section>& sections);

/// The style applies to every figure of a page.
struct PageStyle {
  /// The width is in inches. The default fits one column of a two-column page.
  double width = 3.4;
  /// The size is in points.
  double font_size = 8;
};

struct Page {
  std::string title;
  std::string subtitle;
  std::vector<Section> sections{};
  std::vector<PaperTable> paper_tables{};
  PageStyle style{};
  /// In the paper tables, a row with one of these names gets the user's own LaTeX in its place.
  std::map<std::string, std::string> latex_names{};
};

inline std::string format_estimate(const Estimate& estimate) {
  return format_interval(estimate.value, estimate.low, estimate.high);
}

inline std::string axis_of(const Objective& objective) {
  return objective.metric +
         (objective.goal == Goal::kMaximize ? " (higher is better)" : " (lower is better)");
}

/// Returns the tables and notes, for a terminal.
std::string as_plain_text(const Page& page, bool with_topics = false);

/// Drops the marks that are not finite, and the series and figures that this leaves empty. Each remaining
/// figure gets a name that is safe for a file and unique on the page.
void prepare_figures(Page& page);

/// Writes figures/, the .tex files and report.html. If figures cannot be drawn, writes the page without those
/// and returns a warning, with `redraw` as the command to repeat.
[[nodiscard]] std::optional<std::string> write_report(Page page, const Path& folder,
                                                      const std::string& redraw);

}  // namespace mtbo
