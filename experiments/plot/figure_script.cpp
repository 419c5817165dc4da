// Every text is placed here and not by gnuplot, whose guesses of their sizes differ between SVG and PDF.
// Lengths are in units of the font's size, from the top left corner.
#include "experiments/plot/figure_script.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "experiments/base/text.h"
#include "experiments/plot/typesetting.h"

namespace mtbo {
namespace {

constexpr double kLine = 1.2;
constexpr double kEdge = 0.4;
constexpr double kKeySample = 3.4;
// More would hide each other and the lines. The figure's CSV still has them.
constexpr std::size_t kMostBands = 6;
constexpr std::size_t kMostMarkers = 9;

double height_of(const Texts& lines) { return kLine * static_cast<double>(lines.size()); }

// In single quotes gnuplot substitutes nothing, and with no quote inside, the text cannot end early.
std::string quote(const std::string& text) {
  return "'" + boost::replace_all_copy(xml_characters(text), "'", "’") + "'";
}

// For a letter that no font has, gnuplot's PDF gets a box that covers the page.
std::string for_pdf(const std::string& commands) {
  return with_letters(commands, [](char32_t letter) {
    const bool is_common = letter < 0x180 || (letter >= 0x391 && letter <= 0x3c9) ||
                           (letter >= 0x400 && letter < 0x460) ||
                           std::u32string_view(U"–—‘’“”…−≤≥≈∞→").find(letter) != std::u32string_view::npos;
    return std::string(is_common ? "" : "□");
  });
}

bool is_curve(const Series& series) {
  return (series.style == Series::Style::kLine || series.style == Series::Style::kDashed) &&
         series.marks.size() > 1;
}

// The values along x, or along y, that must be in view.
std::vector<double> extent_of(const Figure& figure, bool of_x) {
  std::vector<double> values;
  for (const Series& series : figure.series) {
    const bool hides_band = is_curve(series) && figure.series.size() > kMostBands;
    for (const auto& [x, y] : series.marks) {
      if (of_x || figure.diagonal) values.push_back(x);
      if (of_x && !figure.diagonal) continue;
      values.insert(values.end(), {y.value, figure.rule});
      if (!hides_band) values.insert(values.end(), {y.low, y.high});
    }
  }
  return values;
}

class Drawing {
 public:
  Drawing(const Figure& figure, const Looks& looks, const PageStyle& style)
      : figure_(figure),
        looks_(looks),
        style_(style),
        width_(72 * style.width / style.font_size),
        x_axis_(extent_of(figure, !is_turned()), is_turned() ? figure.log_y : figure.log_x),
        y_axis_(extent_of(figure, false), figure.log_y) {
    lay_out();
  }

  std::string script() {
    write_texts();
    is_map() ? draw_map() : draw_series();
    std::string text = fmt::format(
        "reset\nunset key\nunset colorbox\nset border {} lc rgb '#333333' lw 0.6\nset tics nomirror out "
        "scale 0.4\n"
        "set xrange [0:1]\nset yrange [0:1]\nset errorbars 0\nset pointintervalbox 0.01\n"
        "set lmargin at screen {}\nset rmargin at screen {}\nset tmargin at screen {}\nset bmargin at screen "
        "{}\n{}",
        is_map() ? 0 : 3, left_ / width_, right_ / width_, 1 - top_ / height_, 1 - bottom_ / height_, data_);
    // The SVG is 130 pixels to the inch. The factors make fonts, lines and markers alike in the two.
    const double pixels = 130 * style_.font_size / 72;
    for (const std::string& terminal :
         {fmt::format(
              "svg noenhanced size {:.0f},{:.0f} font 'Helvetica,{:.2f}' linewidth {:.2f} dashlength 2 "
              "background '#ffffff'\nset output '{}.svg'\nsize = {:.2f}",
              pixels * width_, pixels * height_, pixels, pixels / 13, figure_.name, pixels / 22),
          fmt::format("pdfcairo noenhanced size {:.3f}in,{:.3f}in font 'Helvetica,{:.2f}' fontscale 0.75 "
                      "linewidth {:.2f} "
                      "dashlength 2\nset output '{}.pdf'\nsize = {:.2f}",
                      style_.width, style_.font_size * height_ / 72, style_.font_size, style_.font_size / 7,
                      figure_.name, style_.font_size / 16)}) {
      text += fmt::format("set terminal {}\nunset label\nunset arrow\n{}plot {}\nunset output\n", terminal,
                          terminal.starts_with("pdf") ? for_pdf(marks_) : marks_, joined(plots_));
    }
    return text;
  }

 private:
  [[nodiscard]] bool is_map() const { return !figure_.grid.rows.empty(); }
  [[nodiscard]] bool is_turned() const { return !figure_.categories.empty(); }
  // Where every row is a series of its own, the rows' names are the key.
  [[nodiscard]] bool has_key() const {
    return !is_map() && figure_.series.size() > 1 &&
           std::ranges::count(figure_.categories, figure_.series[0].label) == 0;
  }

  static std::vector<Tic> tics_of(const Texts& labels) {
    std::vector<Tic> tics;
    for (const std::string& label : labels)
      tics.push_back({(static_cast<double>(tics.size()) + 0.5) / static_cast<double>(labels.size()), label});
    return tics;
  }

  void lay_out() {
    title_ = wrapped(figure_.title, width_ - 2 * kEdge);
    top_ = kEdge + height_of(title_) + 0.5;
    double plot_height = std::max(0.5 * width_, kLine * 1.2 * static_cast<double>(figure_.grid.rows.size()));
    double widest = 0;
    if (is_turned()) {
      plot_height = 0;
      const double least = has_key() ? 0.55 * static_cast<double>(figure_.series.size()) + 0.8 : 0;
      for (const std::string& category : figure_.categories) {
        const Texts& lines = rows_.emplace_back(wrapped(category, 0.42 * width_));
        const double height = std::max(least, std::max(kLine, height_of(lines)) + 0.3);
        row_centres_.push_back(plot_height + height / 2);
        plot_height += height;
        widest = std::max(widest, widest_of(lines));
      }
      plot_height += 0.6 * static_cast<double>(figure_.ties.size()) + 0.3;
    } else {
      y_label_ = wrapped(figure_.y_label, plot_height + 2);
      y_tics_ = is_map() ? tics_of(figure_.grid.rows) : y_axis_.tics(plot_height, false);
      for (const Tic& tic : y_tics_) widest = std::max(widest, width_of(tic.label));
    }
    left_ = kEdge + height_of(y_label_) + widest + 1;
    right_ = width_ - kEdge - 0.4;
    bottom_ = top_ + plot_height;
    x_tics_ = is_map() ? tics_of(figure_.grid.columns) : x_axis_.tics(right_ - left_, true);
    std::erase_if(x_tics_, [&](const Tic& tic) {
      const double place = std::lerp(left_, right_, tic.place);
      return width_of(tic.label) / 2 > std::min(place, width_ - place);
    });
    x_label_ = wrapped(is_turned() ? figure_.y_label : figure_.x_label, width_ - 2 * kEdge);
    height_ = bottom_ + 1.8 + height_of(x_label_);
    if (has_key()) lay_out_key();
    height_ += kEdge;
  }

  void lay_out_key() {
    const double room = width_ - 2 * kEdge;
    // A label that is too long for two columns gets a row of its own.
    double column = 1;
    double widest = 0;
    for (const Series& series : figure_.series) {
      key_.push_back({wrapped(series.label, room - kKeySample - 0.8)});
      key_.back().width = widest_of(key_.back().lines) + kKeySample + 0.8;
      widest = std::max(widest, key_.back().width);
      if (key_.back().width <= room / 2) column = std::max(column, key_.back().width);
    }
    const int count = static_cast<int>(key_.size());
    const int columns = (count - 1) / ((count - 1) / static_cast<int>(room / column) + 1) + 1;
    const double left = (width_ - std::max(widest, columns * column)) / 2;
    double top = height_ + 0.3;
    int place = 0;
    for (KeyEntry& entry : key_) {
      if (place >= columns || (place > 0 && entry.width > column)) {
        top = height_;
        place = 0;
      }
      entry.left = left + place * column;
      entry.top = top;
      height_ = std::max(height_, top + height_of(entry.lines));
      place += entry.width > column ? columns : 1;
    }
  }

  [[nodiscard]] std::string at(double x, double y) const {
    return fmt::format("screen {:.5f},{:.5f}", x / width_, 1 - y / height_);
  }

  void write(const Texts& lines, double x, double top, const char* alignment) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      marks_ += fmt::format("set label {} at {} {} front\n", quote(lines[i]),
                            at(x, top + kLine * (static_cast<double>(i) + 0.5)), alignment);
    }
  }

  // Over the plot, as far as the edges allow.
  void write_centred(const Texts& lines, double top) {
    write(lines, std::min((left_ + right_) / 2, width_ - kEdge - widest_of(lines) / 2), top, "center");
  }

  void write_texts() {
    write_centred(title_, kEdge);
    write_centred(x_label_, bottom_ + 1.8);
    for (std::size_t i = 0; i < y_label_.size(); ++i)
      write({y_label_[i]}, kEdge + kLine * (static_cast<double>(i) + 0.5), (top_ + bottom_ - kLine) / 2,
            "center rotate by 90");
    for (const Tic& tic : x_tics_)
      write({tic.label}, std::lerp(left_, right_, tic.place), bottom_ + 0.45, "center");
    for (const Tic& tic : y_tics_)
      write({tic.label}, left_ - 0.6, std::lerp(bottom_, top_, tic.place) - kLine / 2, "right");
    for (std::size_t i = 0; i < rows_.size(); ++i)
      write(rows_[i], left_ - 0.5, top_ + row_centres_[i] - height_of(rows_[i]) / 2, "right");
    for (const auto& [axis, tics] : {std::pair("x", &x_tics_), std::pair("y", &y_tics_)}) {
      Texts places;
      for (const Tic& tic : *tics) places.push_back(fmt::format("'' {}", tic.place));
      data_ += places.empty() || is_map() ? fmt::format("unset {}tics\n", axis)
                                          : fmt::format("set {}tics ({})\n", axis, joined(places));
    }
    if (!is_map())
      data_ += fmt::format("set grid {}tics lc rgb '#dddddd' lt 1 lw 0.5\n", is_turned() ? "x" : "y");
  }

  // Gives the name of the block.
  std::string add_data(const std::string& rows) {
    std::string name = fmt::format("$d{}", num_blocks_++);
    data_ += fmt::format("{} << END\n{}END\n", name, rows);
    return name;
  }

  void rule(double x0, double y0, double x1, double y1, const char* how) {
    marks_ += fmt::format("set arrow from first {},{} to first {},{} nohead {}\n", x0, y0, x1, y1, how);
  }

  void draw_map() {
    const Grid& grid = figure_.grid;
    const double dx = 1 / static_cast<double>(grid.columns.size());
    const double dy = 1 / static_cast<double>(grid.rows.size());
    double reach = 1e-300;
    for (const std::vector<double>& row : grid.values) {
      for (const double value : row) reach = std::fmax(reach, std::abs(value));
    }
    std::string tiles = "2 2 0\n";
    for (const Tic& row : y_tics_) {
      for (std::size_t x = 0; x < grid.columns.size(); ++x) {
        const double value = grid.values[&row - y_tics_.data()][x];
        const double place = (static_cast<double>(x) + 0.5) * dx;
        if (std::isnan(value)) continue;
        tiles += fmt::format("{} {} {}\n", place, row.place, value / reach);
        if (const std::string text = format_rounded(value); width_of(text) < dx * (right_ - left_))
          write({text}, std::lerp(left_, right_, place), std::lerp(bottom_, top_, row.place) - kLine / 2,
                "center");
      }
    }
    data_ += "set cbrange [-1:1]\nset palette defined (0 '#e08a62', 1 '#ffffff', 2 '#67a9cf')\n";
    plots_.push_back(fmt::format("{} using 1:2:({}):({}):3 with boxxyerror fs solid noborder lc palette",
                                 add_data(tiles), dx / 2, dy / 2));
    for (const Series& series : figure_.series) {
      std::string rows;
      for (const auto& [x, y] : series.marks)
        rows += fmt::format("{} {}\n", (x + 0.5) * dx, (y.value + 0.5) * dy);
      plots_.push_back(add_data(rows) + " with lines dt (4,2) lw 2 lc rgb '#000000'");
    }
  }

  [[nodiscard]] double row_place(double row, double offset = 0) const {
    return 1 - (row_centres_.at(static_cast<std::size_t>(row)) + offset) / (bottom_ - top_);
  }

  // Place and value, then the interval; and whether the mark has a marker on a curve.
  [[nodiscard]] std::string rows_of(std::size_t index) const {
    const Series& series = figure_.series[index];
    const double turn = static_cast<double>(index) - (static_cast<double>(figure_.series.size()) - 1) / 2;
    const Axis& values = is_turned() ? x_axis_ : y_axis_;
    std::string rows;
    for (const auto& [x, y] : series.marks) {
      const double place =
          is_turned()
              ? row_place(x, has_key() ? 0.55 * turn : 0)
              : x_axis_.place_of(x) +
                    (figure_.spread_series ? 0.05 * turn / static_cast<double>(figure_.series.size()) : 0);
      const bool is_bounded = std::isfinite(y.low) && std::isfinite(y.high);
      rows += fmt::format("{} {} {} {}\n", place, values.place_of(y.value),
                          values.place_of(is_bounded ? y.low : y.value),
                          values.place_of(is_bounded ? y.high : y.value));
    }
    return rows;
  }

  void draw_series() {
    const char* dotted = "lc rgb '#777777' lw 0.7 dt (1,2) back";
    if (figure_.diagonal) rule(0, 0, 1, 1, dotted);
    if (const double place = (is_turned() ? x_axis_ : y_axis_).place_of(figure_.rule);
        std::isfinite(figure_.rule))
      is_turned() ? rule(place, 0, place, 1, dotted) : rule(0, place, 1, place, dotted);
    draw_ties();
    Texts bands;
    for (std::size_t s = 0; s < figure_.series.size(); ++s) {
      const Series& series = figure_.series[s];
      const Look& look = looks_.at(series.key());
      const std::string block = add_data(rows_of(s));
      const std::string line =
          fmt::format("lc rgb '{}' lw 1.2 dt {}", look.colour,
                      look.dashes.empty() ? "solid" : fmt::format("({})", fmt::join(look.dashes, ",")));
      const bool has_line = is_curve(series) && !is_turned();
      const char* small =
          series.style == Series::Style::kCloud || series.style == Series::Style::kDashed ? "0.65*" : "";
      const std::string marker = fmt::format("lc rgb '{}' pt {} ps {}size", look.colour, look.marker, small);
      const char* columns = is_turned() ? "2:1" : "1:2";
      if (has_line) {
        plots_.push_back(fmt::format("{} with lines {}", block, line));
        if (figure_.series.size() <= kMostBands)
          bands.push_back(
              fmt::format("{} using 1:3:4 with filledcurves fc rgb '{}' fs transparent solid 0.16 noborder",
                          block, look.colour));
      } else if (series.style != Series::Style::kCloud) {
        plots_.push_back(fmt::format("{} using {} with vectors nohead lc rgb '{}' lw 1", block,
                                     is_turned() ? "3:1:($4-$3):(0)" : "1:3:(0):($4-$3)", look.colour));
      }
      // On a long curve, each series marks other points.
      const std::size_t every = has_line ? (series.marks.size() - 1) / kMostMarkers + 1 : 1;
      plots_.push_back(
          fmt::format("{} every {}::{} using {} with points {}", block, every, s % every, columns, marker));
      if (!has_key()) continue;
      const KeyEntry& entry = key_[s];
      const double y = entry.top + kLine / 2;
      if (has_line)
        marks_ += fmt::format("set arrow from {} to {} nohead {}\n", at(entry.left, y),
                              at(entry.left + kKeySample - 0.4, y), line);
      marks_ += fmt::format("set label '' at {} front point {}\n",
                            at(entry.left + kKeySample - (has_line ? 0.75 : 0.9), y), marker);
      write(entry.lines, entry.left + kKeySample, entry.top, "left");
    }
    plots_.insert(plots_.begin(), bands.begin(), bands.end());
  }

  void draw_ties() {
    if (figure_.ties.empty()) return;
    for (const Series& series : figure_.series) {
      const double x = x_axis_.place_of(series.marks[0].y.value);
      rule(x, 0, x, row_place(series.marks[0].x), "lc rgb '#999999' lw 0.5 back");
    }
    for (std::size_t i = 0; i < figure_.ties.size(); ++i) {
      const double y = 0.6 * (static_cast<double>(figure_.ties.size() - i) - 0.2) / (bottom_ - top_);
      const auto [from, to] = figure_.ties[i];
      rule(x_axis_.place_of(from) - 0.008, y, x_axis_.place_of(to) + 0.008, y,
           "lc rgb '#000000' lw 2.5 front");
    }
  }

  struct KeyEntry {
    Texts lines;
    double width = 0;
    double left = 0;
    double top = 0;
  };

  const Figure& figure_;
  const Looks& looks_;
  PageStyle style_;
  double width_;
  double height_ = 0;
  /// Of the plot.
  double left_ = 0, right_ = 0, top_ = 0, bottom_ = 0;
  Axis x_axis_, y_axis_;
  Texts title_, x_label_, y_label_;
  std::vector<Tic> x_tics_, y_tics_;
  std::vector<Texts> rows_;
  std::vector<double> row_centres_;
  std::vector<KeyEntry> key_;
  int num_blocks_ = 0;
  /// What both terminals share; what each needs again; and the parts of the plot command.
  std::string data_, marks_;
  Texts plots_;
};

}  // namespace

std::string script_of(const Figure& figure, const Looks& looks, const PageStyle& style) {
  return Drawing(figure, looks, style).script();
}

}  // namespace mtbo
