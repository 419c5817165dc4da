#include "experiments/plot/chart.h"

#include <algorithm>
#include <cmath>

namespace mtbo {
namespace {

constexpr std::size_t kMostMarkers = 9;
// These are the distances between the layers of one row, and between the bars that join ties, in units of the
// font's size.
constexpr double kLayerGap = 0.55;
constexpr double kTieGap = 0.6;

bool is_curve(const Series& series) {
  return (series.style == Series::Style::kLine || series.style == Series::Style::kDashed) &&
         series.marks.size() > 1;
}

// Returns a scale that shows all the values of the marks, or else all their positions.
Scale scale_of(const Figure& figure, bool of_values) {
  std::vector<double> shown;
  for (const Series& series : figure.series) {
    const bool hides_band = is_curve(series) && figure.series.size() > kMostBands;
    for (const auto& [x, y] : series.marks) {
      if (!of_values || figure.diagonal) shown.push_back(x);
      if (!of_values && !figure.diagonal) continue;
      shown.insert(shown.end(), {y.value, figure.rule});
      if (!hides_band) shown.insert(shown.end(), {y.low, y.high});
    }
  }
  return Scale::around(shown, of_values ? figure.log_y : figure.log_x);
}

ChartAxis named_axis(const std::string& label, const Texts& names, double extra_room = 0) {
  return {label, {-0.5, static_cast<double>(names.size()) - 0.5 + extra_room}, names};
}

Chart map_chart(const Figure& figure) {
  const Grid& grid = figure.grid;
  Chart chart{.name = figure.name,
              .title = figure.title,
              .x = named_axis(figure.x_label, grid.columns),
              .y = named_axis(figure.y_label, grid.rows),
              .palette = {"#e08a62", "#ffffff", "#67a9cf"}};
  double largest = 1e-300;
  for (std::size_t y = 0; y < grid.rows.size(); ++y) {
    for (std::size_t x = 0; x < grid.columns.size(); ++x) {
      const double value = grid.values[y][x];
      if (std::isnan(value)) continue;
      chart.tiles.push_back({static_cast<double>(x), static_cast<double>(y), value, format_rounded(value)});
      largest = std::max(largest, std::abs(value));
    }
  }
  for (Tile& tile : chart.tiles) tile.shade /= largest;
  for (const Series& series : figure.series) {
    Layer layer{.label = series.label, .stroke = {"#000000", 2, {4, 2}}, .has_line = true};
    for (const auto& [x, y] : series.marks) {
      layer.positions.push_back(x);
      layer.values.push_back(y.value);
    }
    layer.lows = layer.highs = layer.values;
    chart.layers.push_back(std::move(layer));
  }
  return chart;
}

Layer layer_of(const Figure& figure, std::size_t index, const Look& look, const Chart& chart) {
  const Series& series = figure.series[index];
  const bool has_line = is_curve(series) && !chart.has_rows;
  const bool has_segments = series.style == Series::Style::kSegments;
  const bool is_cloud = series.style == Series::Style::kCloud || has_segments;
  // On a long curve, each series marks other points.
  const std::size_t step = has_line ? (series.marks.size() - 1) / kMostMarkers + 1 : 1;
  Layer layer{.label = series.label,
              .stroke = {look.colour, 1.2, look.dashes},
              .has_line = has_line,
              .has_band = has_line && figure.series.size() <= kMostBands,
              .has_error_bars = !has_line && !is_cloud,
              .marker = look.marker,
              .marker_scale = has_segments                                         ? 0.25
                              : is_cloud || series.style == Series::Style::kDashed ? 0.65
                                                                                   : 1,
              .first_marker = index % step,
              .marker_step = step};
  const auto count = static_cast<double>(figure.series.size());
  const double from_middle = static_cast<double>(index) - (count - 1) / 2;
  const Scale& values = (chart.has_rows ? chart.x : chart.y).scale;
  for (const auto& [x, y] : series.marks) {
    layer.positions.push_back(
        chart.has_rows ? x + (chart.has_legend ? kLayerGap * from_middle / chart.row_height : 0) : x);
    const bool is_bounded = std::isfinite(y.low) && std::isfinite(y.high);
    layer.values.push_back(values.clamped(y.value));
    layer.lows.push_back(values.clamped(is_bounded ? y.low : y.value));
    layer.highs.push_back(values.clamped(is_bounded ? y.high : y.value));
  }
  return layer;
}

std::vector<ChartRule> rules_of(const Figure& figure, const Chart& chart) {
  const Stroke dotted{"#444444", 1.1, {1, 2}};
  const std::array across = chart.x.scale.limits();
  const std::array up = chart.y.scale.limits();
  std::vector<ChartRule> rules;
  if (figure.diagonal) rules.push_back({across, up, dotted});
  if (const std::array level{figure.rule, figure.rule}; std::isfinite(figure.rule))
    rules.push_back(
        {chart.has_rows ? level : across, chart.has_rows ? std::array{up[1], up[0]} : level, dotted});
  if (figure.ties.empty()) return rules;
  // A thin line drops from each mark to the bars, which lie under the last row.
  for (const Series& series : figure.series) {
    const auto& [row, y] = series.marks[0];
    rules.push_back({{y.value, y.value}, {up[1], row}, {"#999999", 0.5}});
  }
  for (std::size_t i = 0; i < figure.ties.size(); ++i) {
    const double y = up[1] - kTieGap * (static_cast<double>(figure.ties.size() - i) - 0.2) / kRowHeight;
    const auto [from, to] = figure.ties[i];
    rules.push_back({{chart.x.scale.moved(from, -0.008), chart.x.scale.moved(to, 0.008)},
                     {y, y},
                     {"#000000", 2.5},
                     true});
  }
  return rules;
}

}  // namespace

Chart chart_of(const Figure& figure, const Looks& looks) {
  if (!figure.grid.rows.empty()) return map_chart(figure);
  const bool has_rows = !figure.categories.empty();
  const ChartAxis values{.label = figure.y_label, .scale = scale_of(figure, true), .has_grid = true};
  const double footer_height = kTieGap * static_cast<double>(figure.ties.size()) + 0.3;
  Chart chart{.name = figure.name,
              .title = figure.title,
              .x = has_rows ? values
                            : ChartAxis{.label = figure.x_label,
                                        .scale = scale_of(figure, false),
                                        .is_whole = figure.whole_x},
              .y = has_rows ? named_axis("", figure.categories, footer_height / kRowHeight) : values,
              .has_rows = has_rows,
              .footer_height = footer_height};
  // Where every row is a series of its own, the names of the rows serve as the legend.
  chart.has_legend =
      figure.series.size() > 1 && std::ranges::count(figure.categories, figure.series[0].label) == 0;
  if (chart.has_legend)
    chart.row_height = std::max(kRowHeight, kLayerGap * static_cast<double>(figure.series.size()) + 0.8);
  chart.rules = rules_of(figure, chart);
  for (std::size_t s = 0; s < figure.series.size(); ++s) {
    const Layer& layer =
        chart.layers.emplace_back(layer_of(figure, s, looks.at(figure.series[s].key()), chart));
    for (std::size_t i = 1; figure.series[s].style == Series::Style::kSegments && i < layer.values.size();
         i += 2) {
      chart.rules.push_back({{layer.positions[i - 1], layer.positions[i]},
                             {layer.values[i - 1], layer.values[i]},
                             {layer.stroke.colour, 0.8},
                             true});
    }
  }
  return chart;
}

Json chart_as_json(const Chart& chart) {
  const auto axis = [](const ChartAxis& own) {
    return Json{{"label", own.label},
                {"limits", own.scale.limits()},
                {"is_logarithmic", own.scale.is_logarithmic},
                {"names", own.names},
                {"has_grid", own.has_grid}};
  };
  const auto stroke = [](const Stroke& own) {
    return Json{{"colour", own.colour}, {"width", own.width}, {"dashes", own.dashes}};
  };
  Json json{{"name", chart.name},
            {"title", chart.title},
            {"x", axis(chart.x)},
            {"y", axis(chart.y)},
            {"has_rows", chart.has_rows},
            {"row_height", chart.row_height},
            {"has_legend", chart.has_legend},
            {"layers", Json::array()},
            {"rules", Json::array()},
            {"tiles", Json::array()},
            {"palette", chart.palette}};
  for (const Layer& layer : chart.layers) {
    json["layers"].push_back({{"label", layer.label},
                              {"stroke", stroke(layer.stroke)},
                              {"positions", layer.positions},
                              {"values", layer.values},
                              {"lows", layer.lows},
                              {"highs", layer.highs},
                              {"has_line", layer.has_line},
                              {"has_band", layer.has_band},
                              {"has_error_bars", layer.has_error_bars},
                              {"marker", layer.marker},
                              {"marker_scale", layer.marker_scale},
                              {"first_marker", layer.first_marker},
                              {"marker_step", layer.marker_step}});
  }
  for (const ChartRule& rule : chart.rules) {
    json["rules"].push_back(
        {{"x", rule.x}, {"y", rule.y}, {"stroke", stroke(rule.stroke)}, {"is_in_front", rule.is_in_front}});
  }
  for (const Tile& tile : chart.tiles)
    json["tiles"].push_back({{"x", tile.x}, {"y", tile.y}, {"shade", tile.shade}, {"text", tile.text}});
  return json;
}

}  // namespace mtbo
