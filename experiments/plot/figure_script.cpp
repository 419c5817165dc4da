// Every text is placed here and not by gnuplot, whose guesses of their sizes differ between SVG and PDF.
// Lengths are in units of the font's size, from the top left corner.
#include "experiments/plot/figure_script.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "experiments/base/text.h"
#include "experiments/plot/fonts.h"

namespace mtbo {
namespace {

constexpr double kLine = 1.2;
constexpr double kEdge = 0.4;
constexpr double kKeySample = 3.4;

double height_of(const Texts& lines) { return kLine * static_cast<double>(lines.size()); }

// In single quotes gnuplot substitutes nothing, and with no quote inside, the text cannot end early.
std::string quote(const std::string& text) {
  return "'" + boost::replace_all_copy(xml_characters(text), "'", "’") + "'";
}

// For a letter that no font has, gnuplot's PDF gets a box that covers the page.
std::string for_pdf(const std::string& commands) {
  return with_letters(commands, [](char32_t letter) { return std::string(has_font(letter) ? "" : "□"); });
}

std::string style_of(const Stroke& stroke) {
  return fmt::format("lc rgb '{}' lw {} dt {}", stroke.colour, stroke.width,
                     stroke.dashes.empty() ? "solid" : fmt::format("({})", fmt::join(stroke.dashes, ",")));
}

std::vector<Tic> tics_of(const ChartAxis& axis, double length, bool is_horizontal) {
  std::vector<Tic> tics;
  for (const Tic& tic : axis.names.empty() ? axis.scale.tics(length, is_horizontal) : std::vector<Tic>()) {
    const double value = parse_number(tic.label).value_or(kNaN);
    if (!axis.is_whole || value == std::round(value))
      tics.push_back({tic.place, axis.is_whole ? format_number(value) : tic.label});
  }
  for (const std::string& name : axis.names)
    tics.push_back({axis.scale.place_of(static_cast<double>(tics.size())), name});
  return tics;
}

class Drawing {
 public:
  Drawing(const Chart& chart, const PageStyle& style)
      : chart_(chart), style_(style), width_(72 * style.width / style.font_size) {
    lay_out();
  }

  std::string script() {
    write_texts();
    if (is_map()) draw_tiles();
    for (const ChartRule& rule : chart_.rules) {
      marks_ += fmt::format("set arrow from first {},{} to first {},{} nohead {} {}\n", x_place(rule.x[0]),
                            y_place(rule.y[0]), x_place(rule.x[1]), y_place(rule.y[1]), style_of(rule.stroke),
                            rule.is_in_front ? "front" : "back");
    }
    draw_layers();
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
              pixels * width_, pixels * height_, pixels, pixels / 13, chart_.name, pixels / 22),
          fmt::format("pdfcairo noenhanced size {:.3f}in,{:.3f}in font 'Helvetica,{:.2f}' fontscale 0.75 "
                      "linewidth {:.2f} "
                      "dashlength 2\nset output '{}.pdf'\nsize = {:.2f}",
                      style_.width, style_.font_size * height_ / 72, style_.font_size, style_.font_size / 7,
                      chart_.name, style_.font_size / 16)}) {
      text += fmt::format("set terminal {}\nunset label\nunset arrow\n{}plot {}\nunset output\n", terminal,
                          terminal.starts_with("pdf") ? for_pdf(marks_) : marks_, joined(plots_));
    }
    return text;
  }

 private:
  [[nodiscard]] bool is_map() const { return !chart_.palette.empty(); }

  void lay_out() {
    title_ = wrapped(chart_.title, width_ - 2 * kEdge);
    top_ = kEdge + height_of(title_) + 0.5;
    double plot_height = std::max(0.5 * width_, kLine * 1.2 * static_cast<double>(chart_.y.names.size()));
    double widest = 0;
    if (chart_.has_rows) {
      plot_height = 0;
      for (const std::string& category : chart_.y.names) {
        const Texts& lines = rows_.emplace_back(wrapped(category, 0.42 * width_));
        const double height = std::max(chart_.row_height, height_of(lines) + 0.3);
        row_centres_.push_back(plot_height + height / 2);
        plot_height += height;
        widest = std::max(widest, widest_of(lines));
      }
      plot_height += chart_.footer_height;
    } else {
      y_label_ = wrapped(chart_.y.label, plot_height + 2);
      y_tics_ = tics_of(chart_.y, plot_height, false);
      for (const Tic& tic : y_tics_) widest = std::max(widest, width_of(tic.label));
    }
    left_ = kEdge + height_of(y_label_) + widest + 1;
    right_ = width_ - kEdge - 0.4;
    bottom_ = top_ + plot_height;
    x_tics_ = tics_of(chart_.x, right_ - left_, true);
    std::erase_if(x_tics_, [&](const Tic& tic) {
      const double place = std::lerp(left_, right_, tic.place);
      return width_of(tic.label) / 2 > std::min(place, width_ - place);
    });
    x_label_ = wrapped(chart_.x.label, width_ - 2 * kEdge);
    height_ = bottom_ + 1.8 + height_of(x_label_);
    if (chart_.has_legend) lay_out_key();
    height_ += kEdge;
  }

  void lay_out_key() {
    const double room = width_ - 2 * kEdge;
    // A label that is too long for two columns gets a row of its own.
    double column = 1;
    double widest = 0;
    for (const Layer& layer : chart_.layers) {
      key_.push_back({wrapped(layer.label, room - kKeySample - 0.8)});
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

  // Centres the lines over the plot, as far as the edges allow.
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
    for (const auto& [axis, tics, has_grid] :
         {std::tuple("x", &x_tics_, chart_.x.has_grid), std::tuple("y", &y_tics_, chart_.y.has_grid)}) {
      Texts places;
      for (const Tic& tic : *tics) places.push_back(fmt::format("'' {}", tic.place));
      data_ += places.empty() || is_map() ? fmt::format("unset {}tics\n", axis)
                                          : fmt::format("set {}tics ({})\n", axis, joined(places));
      if (has_grid) data_ += fmt::format("set grid {}tics lc rgb '#dddddd' lt 1 lw 0.5\n", axis);
    }
  }

  // Adds a data block, and returns its name.
  std::string add_data(const std::string& rows) {
    std::string name = fmt::format("$d{}", num_blocks_++);
    data_ += fmt::format("{} << END\n{}END\n", name, rows);
    return name;
  }

  [[nodiscard]] double x_place(double x) const { return chart_.x.scale.place_of(x); }

  // Rows differ in height, since a long name takes several lines.
  [[nodiscard]] double y_place(double y) const {
    const Scale& scale = chart_.y.scale;
    if (!chart_.has_rows) return scale.place_of(y);
    if (y <= scale.least) return 1;
    if (y >= static_cast<double>(rows_.size()) - 0.5) return kRowHeight * (scale.most - y) / (bottom_ - top_);
    const double row = std::round(y);
    return 1 - (row_centres_.at(std::lround(y)) + (y - row) * chart_.row_height) / (bottom_ - top_);
  }

  void draw_tiles() {
    const double dx = 1 / static_cast<double>(chart_.x.names.size());
    const double dy = 1 / static_cast<double>(chart_.y.names.size());
    // The first tile is out of view, and keeps a map without values from being an error.
    std::string tiles = "2 2 0\n";
    for (const auto& [x, y, shade, text] : chart_.tiles) {
      tiles += fmt::format("{} {} {}\n", x_place(x), y_place(y), shade);
      if (width_of(text) < dx * (right_ - left_))
        write({text}, std::lerp(left_, right_, x_place(x)), std::lerp(bottom_, top_, y_place(y)) - kLine / 2,
              "center");
    }
    data_ += fmt::format("set cbrange [-1:1]\nset palette defined (0 '{}', 1 '{}', 2 '{}')\n",
                         chart_.palette[0], chart_.palette[1], chart_.palette[2]);
    plots_.push_back(fmt::format("{} using 1:2:({}):({}):3 with boxxyerror fs solid noborder lc palette",
                                 add_data(tiles), dx / 2, dy / 2));
  }

  // Returns a line for each point, with the places of its position, its value and the ends of its interval.
  [[nodiscard]] std::string rows_of(const Layer& layer) const {
    const Scale& values = (chart_.has_rows ? chart_.x : chart_.y).scale;
    std::string rows;
    for (std::size_t i = 0; i < layer.positions.size(); ++i) {
      rows += fmt::format(
          "{} {} {} {}\n", chart_.has_rows ? y_place(layer.positions[i]) : x_place(layer.positions[i]),
          values.place_of(layer.values[i]), values.place_of(layer.lows[i]), values.place_of(layer.highs[i]));
    }
    return rows;
  }

  void draw_layers() {
    Texts bands;
    for (const Layer& layer : chart_.layers) {
      const std::string block = add_data(rows_of(layer));
      const std::string& colour = layer.stroke.colour;
      const std::string line = style_of(layer.stroke);
      const std::string marker =
          fmt::format("lc rgb '{}' pt {} ps {}*size", colour, layer.marker, layer.marker_scale);
      if (layer.has_band)
        bands.push_back(
            fmt::format("{} using 1:3:4 with filledcurves fc rgb '{}' fs transparent solid 0.16 noborder",
                        block, colour));
      if (layer.has_line) plots_.push_back(fmt::format("{} with lines {}", block, line));
      if (layer.has_error_bars)
        plots_.push_back(fmt::format("{} using {} with vectors nohead lc rgb '{}' lw 1", block,
                                     chart_.has_rows ? "3:1:($4-$3):(0)" : "1:3:(0):($4-$3)", colour));
      if (layer.marker > 0)
        plots_.push_back(fmt::format("{} every {}::{} using {} with points {}", block, layer.marker_step,
                                     layer.first_marker, chart_.has_rows ? "2:1" : "1:2", marker));
      if (!chart_.has_legend) continue;
      const KeyEntry& entry = key_[&layer - chart_.layers.data()];
      const double y = entry.top + kLine / 2;
      if (layer.has_line)
        marks_ += fmt::format("set arrow from {} to {} nohead {}\n", at(entry.left, y),
                              at(entry.left + kKeySample - 0.4, y), line);
      marks_ += fmt::format("set label '' at {} front point {}\n",
                            at(entry.left + kKeySample - (layer.has_line ? 0.75 : 0.9), y), marker);
      write(entry.lines, entry.left + kKeySample, entry.top, "left");
    }
    plots_.insert(plots_.begin(), bands.begin(), bands.end());
  }

  struct KeyEntry {
    Texts lines;
    double width = 0;
    double left = 0;
    double top = 0;
  };

  const Chart& chart_;
  PageStyle style_;
  double width_;
  double height_ = 0;
  /// These are the edges of the plot area.
  double left_ = 0, right_ = 0, top_ = 0, bottom_ = 0;
  Texts title_, x_label_, y_label_;
  std::vector<Tic> x_tics_, y_tics_;
  std::vector<Texts> rows_;
  std::vector<double> row_centres_;
  std::vector<KeyEntry> key_;
  int num_blocks_ = 0;
  /// Both terminals share `data_`, and each needs `marks_` again. `plots_` has the parts of the plot command.
  std::string data_, marks_;
  Texts plots_;
};

}  // namespace

std::string script_of(const Chart& chart, const PageStyle& style) { return Drawing(chart, style).script(); }

}  // namespace mtbo
