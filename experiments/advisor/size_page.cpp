#include "experiments/advisor/size_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/model/sparse/summary.h"
#include "experiments/advisor/states.h"

namespace mtbo {
namespace {

constexpr int kMostOnline = 512;
// With fewer tests, the online mean and scale cannot be learned, even if the kernel is known.
constexpr int kLeastOnline = 2;
constexpr int kPointsOfLargeDesign = 2000;

std::optional<int> first_reaching(const std::vector<double>& errors, double target) {
  const auto found = std::find_if(errors.begin() + kLeastOnline, errors.end(),
                                  [&](double error) { return error <= target; });
  return found == errors.end() ? std::nullopt : std::optional(static_cast<int>(found - errors.begin()));
}

std::string in_words(std::optional<int> count) {
  return count ? std::to_string(*count) : fmt::format("over {}", kMostOnline);
}

}  // namespace

Sizing size_for(const std::string& metric, const TwoTaskPrior& prior, int num_offline, double target,
                RandomStream random) {
  Sizing sizing{.table = {{"num_online", "num_offline", "mse", "bound"}}};
  Section errors{"Expected standardized MSE (and Chai's lower bound)", {{"online tests"}}};
  Section needs{fmt::format("Online tests to reach an MSE of {}", target),
                {{"offline runs", "enough", "necessary by Chai's bound"}}};
  Figure figure{.name = "size",
                .title = fmt::format("{}, ρ² = {}", metric, prior.rho2),
                .x_label = "online tests",
                .y_label = "expected standardized MSE",
                .caption =
                    "The two-task posterior variance over space-filling designs. The dotted line is the "
                    "target. Chai's bound, for "
                    "the offline runs that you have, is necessary and not sufficient.",
                .rule = target,
                .log_x = true};
  const auto show = [&](const std::string& label, Series::Style style, const std::vector<double>& curve) {
    Series& series = figure.series.emplace_back(Series{label, style});
    for (int count = kLeastOnline; count <= kMostOnline; count *= 2)
      series.marks.push_back({1.0 * count, {curve[count]}});
  };
  const auto designs_for = [&](int offline) {
    return draw_designs(static_cast<int>(prior.lengthscales.size()), kMostOnline, offline, 8, random);
  };
  for (int count = kLeastOnline; count <= kMostOnline; count *= 2) errors.table.add({count});
  std::optional<int> enough;
  std::vector<double> own_bound;
  for (const int offline :
       std::set{0, num_offline / 2, num_offline, std::max(num_offline, std::min(4 * num_offline, 2000))}) {
    const int points = offline > kMostExactRows ? kPointsOfLargeDesign : offline;
    TwoTaskPrior repeated = prior;
    if (points < offline) repeated.offline_noise_variance *= 1.0 * points / offline;
    std::vector<Design> designs = designs_for(points);
    if (points < offline) designs.resize(2);
    const std::vector<double> variance = expected_variance(repeated, designs);
    const std::vector<double> bound = chai_bound(repeated, designs);
    for (int count = kLeastOnline; count <= kMostOnline; ++count)
      sizing.table.add({count, offline, variance[count], bound[count]});
    errors.table.columns.push_back(fmt::format("{} offline", offline));
    for (std::vector<Field>& row : errors.table.rows) {
      const auto count = static_cast<int>(*row[0].number());
      row.emplace_back(fmt::format("{} ({})", format_rounded(variance[count]), format_rounded(bound[count])));
    }
    needs.table.add(
        {offline, in_words(first_reaching(variance, target)), in_words(first_reaching(bound, target))});
    show(errors.table.columns.back(), Series::Style::kLine, variance);
    if (offline != num_offline) continue;
    enough = first_reaching(variance, target);
    own_bound = bound;
  }
  const std::vector<double> limit = variance_with_known_simulator(prior, designs_for(0));
  show("unlimited offline", Series::Style::kLine, limit);
  show("Chai's bound", Series::Style::kDashed, own_bound);
  const std::optional<int> least = first_reaching(limit, target);
  needs.table.add({"unlimited", in_words(least), ""});
  needs.notes.push_back(
      enough
          ? fmt::format("With your {} offline runs, the smallest online count that meets the target is {}.",
                        num_offline, *enough)
          : fmt::format("With your {} offline runs, {} online tests do not meet the target.", num_offline,
                        kMostOnline));
  if (least != kLeastOnline) {
    needs.notes.push_back(
        least ? fmt::format("No amount of simulation can reach the target with fewer than {} online tests.",
                            *least)
              : fmt::format("No amount of simulation can reach the target, even with {} online tests.",
                            kMostOnline));
  }
  needs.notes.emplace_back(
      "Chai's bound is necessary, not sufficient. Fitting the kernel and the correlation adds error, most "
      "with few tests.");
  if (num_offline > kMostExactRows) {
    needs.notes.push_back(
        fmt::format("Past {} offline runs, they are taken as repeats at {} points, which may overstate the "
                    "error and the bound.",
                    kMostExactRows, kPointsOfLargeDesign));
  }
  errors.figures.push_back(std::move(figure));
  sizing.online_tests = enough;
  sizing.state = std::make_shared<const Sizing::State>(
      Sizing::State{{"mtbo: how many tests " + metric + " needs",
                     "From offline data alone, with the kernel taken as known.",
                     {errors, needs}}});
  return sizing;
}

}  // namespace mtbo
