#include "experiments/plot/gnuplot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <set>

#include "engine/numerics/parallel.h"
#include "experiments/base/child_process.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

using Style = Series::Style;

// Okabe and Ito's colours without their yellow, then some of Tol's. Each also has its own marker.
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555",
                              "#332288", "#882255", "#999933", "#000000", "#44aa99", "#aa4499", "#663300"};
constexpr std::array kMarkers{7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2, 3, 15, 1};

using Palette = std::map<std::string, std::size_t>;

// The built-in methods and models look the same in every report. Any other label keeps the first
// colour that was free in the figure where it first appeared.
Palette choose_colours(const std::vector<Figure>& figures) {
  Palette palette{{"mtbo", 0},     {"multi_task", 0},     {"online_only", 1},    {"online_kernel", 1},
                  {"adaptive", 2}, {"offline_kernel", 5}, {"simulator_only", 3}, {"mtbo_2019", 4},
                  {"sobol", 6},    {"autoregressive", 7}, {"affine", 8}};
  for (const Figure& figure : figures) {
    std::multiset<std::size_t> taken;
    for (const Series& series : figure.series) {
      if (palette.contains(series.label)) taken.insert(palette[series.label]);
    }
    for (const Series& series : figure.series) {
      if (palette.contains(series.label)) continue;
      std::size_t colour = 0;
      for (std::size_t other = 1; other < kColours.size(); ++other) {
        if (taken.count(other) < taken.count(colour)) colour = other;
      }
      taken.insert(palette[series.label] = colour);
    }
  }
  return palette;
}

std::string shortened(std::string text, std::size_t most) {
  if (text.size() <= most) return text;
  text.resize(most - 1);
  while (!is_utf8(text)) text.pop_back();
  return text + "…";
}

// In single quotes gnuplot substitutes nothing, and with no quote inside, the text cannot end early.
std::string quote(const std::string& text, std::size_t most = 64) {
  return "'" + boost::replace_all_copy(shortened(on_one_line(text), most), "'", "’") + "'";
}

constexpr std::size_t kLegendBytes = 30;
// More would hide each other and the lines. The figure's CSV still has them.
constexpr std::size_t kMostBands = 6;

// Where every row is a series of its own, the rows' names are the legend.
bool has_legend(const Figure& figure) {
  return figure.series.size() > 1 && std::ranges::count(figure.categories, figure.series[0].label) == 0;
}

std::size_t legend_columns(const Figure& figure) {
  std::size_t widest = 1;
  for (const Series& series : figure.series)
    widest = std::max(widest, std::min(series.label.size(), kLegendBytes));
  const std::size_t most = std::clamp<std::size_t>(56 / (widest + 8), 1, 4);
  const std::size_t rows = (figure.series.size() + most - 1) / most;
  return (figure.series.size() + rows - 1) / rows;
}

std::size_t legend_rows(const Figure& figure) {
  return has_legend(figure) ? (figure.series.size() - 1) / legend_columns(figure) + 1 : 0;
}

double inches_below_axis(const Figure& figure) {
  return 0.36 + 0.125 * static_cast<double>(legend_rows(figure));
}

double height_in_inches(const Figure& figure) {
  const double row = has_legend(figure) ? 0.12 * static_cast<double>(figure.series.size()) + 0.1 : 0.22;
  return inches_below_axis(figure) +
         (figure.categories.empty() ? 2.1 : 0.45 + row * static_cast<double>(figure.categories.size()));
}

// From the marks, with some room around them; gnuplot refuses a range of no width.
std::pair<double, double> limits_of(const Figure& figure, bool of_x) {
  const bool logarithmic = of_x ? figure.log_x : figure.log_y;
  double least = kInfinity;
  double most = -kInfinity;
  const auto include = [&](double value) {
    if (logarithmic) value = std::log(value);
    if (!std::isfinite(value)) return;
    least = std::min(least, value);
    most = std::max(most, value);
  };
  for (const Series& series : figure.series) {
    for (const Mark& mark : series.marks) {
      if (of_x || figure.diagonal) include(mark.x);
      for (const double y : {mark.y.value, mark.y.low, mark.y.high, figure.rule}) {
        if (!of_x || figure.diagonal) include(y);
      }
    }
  }
  if (least > most) least = most = 0;
  const double room =
      most - least > 1e-13 * std::abs(most) ? 0.05 * (most - least) : std::max(0.5, 0.05 * std::abs(most));
  if (logarithmic) return {std::exp(least - room), std::exp(most + room)};
  return {least - room, most + room};
}

std::string range_of(const Figure& figure, bool of_x) {
  const auto [least, most] = limits_of(figure, of_x);
  return fmt::format("[{:.16e}:{:.16e}]", least, most);
}

// The width along x over which series with the same x are set apart.
double spread_of(const Figure& figure) {
  if (!figure.categories.empty()) return has_legend(figure) ? 0.7 : 0;
  if (!figure.spread_series) return 0;
  const auto [least, most] = limits_of(figure, true);
  return 0.04 * (most - least);
}

std::string axes_of(const Figure& figure) {
  const bool turned = !figure.categories.empty();
  const char* value_axis = turned ? "x" : "y";
  std::string script = fmt::format(
      "set title {}\nset {}label {}\nset {}range {}\nset grid {}tics lc rgb '#dddddd' lt 1 lw 0.5\n",
      quote(figure.title, 54), value_axis, quote(figure.y_label), value_axis, range_of(figure, false),
      value_axis);
  if (figure.log_y) script += fmt::format("set logscale {} 2\n", value_axis);
  if (turned) {
    Texts tics;
    for (const std::string& category : figure.categories) {
      // A tic's label is a format.
      tics.push_back(
          fmt::format("{} {}", boost::replace_all_copy(quote(category, 24), "%", "%%"), tics.size()));
    }
    script += fmt::format("set ytics ({}) scale 0\nset yrange [{}.6:-0.6]\n", joined(tics), tics.size() - 1);
  } else {
    script += fmt::format("set xlabel {}\nset xrange {}\n", quote(figure.x_label), range_of(figure, true));
    if (figure.log_x) script += "set logscale x 2\n";
  }
  if (std::isfinite(figure.rule)) {
    script += fmt::format(fmt::runtime(turned ? "set arrow from first {0}, graph 0 to first {0}, graph 1"
                                              : "set arrow from graph 0, first {0} to graph 1, first {0}"),
                          figure.rule) +
              " nohead lc rgb '#777777' dt 3 back\n";
  }
  script += fmt::format("set bmargin at screen {}\n", inches_below_axis(figure) / height_in_inches(figure));
  if (!has_legend(figure)) return script + "unset key\n";
  return script +
         fmt::format(
             "set key at screen 0.5, 0.015 center bottom vertical Left reverse samplen 2 maxrows {}\n",
             legend_rows(figure));
}

std::string outputs_of(const Figure& figure, const Texts& plots) {
  const double height = height_in_inches(figure);
  return fmt::format(
      "set errorbars 0\nset pointintervalbox 0.01\n"
      "set terminal svg noenhanced size 442,{0:.0f} font 'Helvetica,13' background '#ffffff'\n"
      "set output '{2}.svg'\nsize = 0.7\nplot {3}\n"
      "set terminal pdfcairo noenhanced size 3.4in,{1:.2f}in font 'Helvetica,10'\n"
      "set output '{2}.pdf'\nsize = 0.4\nplot {3}\nunset output\n",
      130 * height, height, figure.name, joined(plots));
}

std::string map_script(const Figure& figure) {
  const Grid& grid = figure.grid;
  const auto tics = [](const Texts& labels) {
    Texts entries;
    for (const std::string& label : labels)
      entries.push_back(
          fmt::format("{} {}", boost::replace_all_copy(quote(label), "%", "%%"), entries.size()));
    return joined(entries);
  };
  double reach = 1e-300;
  std::string script = "reset\n$tiles << END\n";
  for (std::size_t y = 0; y < grid.rows.size(); ++y) {
    for (std::size_t x = 0; x < grid.columns.size(); ++x) {
      if (std::isnan(grid.values[y][x])) continue;
      reach = std::max(reach, std::abs(grid.values[y][x]));
      script += fmt::format("{} {} {} {}\n", x, y, grid.values[y][x], format_rounded(grid.values[y][x]));
    }
  }
  script += fmt::format(
      "END\nset title {} offset 0,-0.5\nset xlabel {} offset 0,0.5\nset ylabel {}\nset xtics ({}) scale "
      "0\nset ytics ({}) scale 0\n"
      "set xrange [-0.5:{}.5]\nset yrange [-0.5:{}.5]\nset cbrange [{:e}:{:e}]\nset palette defined (0 "
      "'#e08a62', 1 '#ffffff', 2 '#67a9cf')\n"
      "unset colorbox\nunset key\n",
      quote(figure.title, 54), quote(figure.x_label), quote(figure.y_label), tics(grid.columns),
      tics(grid.rows), grid.columns.size() - 1, grid.rows.size() - 1, -reach, reach);
  Texts plots{"$tiles using 1:2:(0.5):(0.5):3 with boxxyerror fs solid noborder lc palette"};
  for (const Series& series : figure.series) {
    script += fmt::format("$d{} << END\n", plots.size());
    for (const auto& [x, y] : series.marks) script += fmt::format("{} {}\n", x, y.value);
    script += "END\n";
    plots.push_back(fmt::format("$d{} using 1:2 with lines dt 2 lw 2.5 lc rgb '#000000'", plots.size()));
  }
  plots.emplace_back("$tiles using 1:2:(stringcolumn(4)) with labels");
  return script + outputs_of(figure, plots);
}

std::string script_of(const Figure& figure, const Palette& palette) {
  if (!figure.grid.rows.empty()) return map_script(figure);
  std::string script =
      "reset\nset border 3 lc rgb '#333333'\nset tics nomirror out scale 0.5\nset xtics offset 0,0.3\n"
      "set xlabel offset 0,0.7\nset title offset 0,-0.5\n" +
      axes_of(figure);
  Texts bands;
  Texts plots;
  if (figure.diagonal) bands.emplace_back("x with lines lc rgb '#777777' dt 3 notitle");
  for (std::size_t s = 0; s < figure.series.size(); ++s) {
    const Series& series = figure.series[s];
    const double shift = spread_of(figure) *
                         ((static_cast<double>(s) + 0.5) / static_cast<double>(figure.series.size()) - 0.5);
    script += fmt::format("$d{} << END\n", s);
    bool has_interval = false;
    for (const auto& [x, y] : series.marks) {
      const bool bounded = std::isfinite(y.low) && std::isfinite(y.high);
      has_interval |= bounded;
      const double low = figure.log_y ? std::max(y.low, 1e-3 * y.value) : y.low;
      script += fmt::format("{} {} {} {}\n", x + shift, y.value, bounded ? low : y.value,
                            bounded ? y.high : y.value);
    }
    script += "END\n";
    const std::size_t colour = palette.at(series.label);
    const std::string look =
        fmt::format("lc rgb '{}' title {}", kColours[colour], quote(series.label, kLegendBytes));
    const auto plot = [&](const char* how) {
      plots.push_back(
          fmt::format("$d{} using {} {}", s, fmt::format(fmt::runtime(how), kMarkers[colour]), look));
    };
    if (!figure.categories.empty()) {
      plot("2:1:3:4 with xerrorbars pt {} ps size lw 1.3");
    } else if (series.style == Style::kPoints) {
      plot(has_interval ? "1:2:3:4 with yerrorbars pt {} ps size lw 0.7" : "1:2 with points pt {} ps size");
    } else if (series.style == Style::kCloud) {
      plot("1:2 with points pt {} ps 0.55*size");
    } else if (series.style == Style::kDashed) {
      plot("1:2 with linespoints dt 2 lw 1.3 pt {} ps 0.6*size");
    } else if (series.marks.size() == 1) {
      plot("1:2:3:4 with yerrorbars pt {} ps size");
    } else {
      plot("1:2 with linespoints lw 1.5 pt {} ps size");
      if (figure.series.size() > kMostBands) continue;
      bands.push_back(fmt::format(
          "$d{} using 1:3:4 with filledcurves fc rgb '{}' fs transparent solid 0.16 noborder notitle", s,
          kColours[colour]));
    }
  }
  bands.insert(bands.end(), plots.begin(), plots.end());
  return script + outputs_of(figure, bands);
}

}  // namespace

void draw_figures(const std::vector<Figure>& figures, const Path& folder) {
  const Palette palette = choose_colours(figures);
  const int batches = std::min({available_threads(), static_cast<int>(figures.size()), 8});
  parallel_for(batches, [&](int batch) {
    constexpr ChildProcess::Seconds kPatience(300);
    ChildProcess gnuplot({"gnuplot", "--default-settings"}, kPatience, folder.string());
    gnuplot.send("set encoding utf8\n");
    for (std::size_t i = batch; i < figures.size(); i += batches)
      gnuplot.send(script_of(figures[i], palette));
    if (!gnuplot.finish(kPatience)) gnuplot.fail("failed");
  });
}

}  // namespace mtbo
