// This file holds the models of one run against the truth.
#include <fmt/format.h>

#include <cmath>

#include "engine/problem/space.h"
#include "experiments/study/explain/run_story.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

constexpr const char* kPredictions = "Did its model predict the truth?";
constexpr const char* kStructure = "What did its model learn of the parameters and the simulator?";
constexpr const char* kSlices = "How did its model see the surroundings of the recommended arm?";

// Holds some arms as models see them, with the true values of the problem's metrics.
struct KnownArms {
  std::vector<Point> points;
  std::vector<Point> truths;

  KnownArms(const RunStory& story, std::vector<Point> arms)
      : points(std::move(arms)), truths(story.truths_at(points)) {
    const Space space(story.problem);
    for (Point& point : points) point = space.encode(point);
  }

  // Returns a mark for each arm, with its true value and its prediction's 95% interval.
  [[nodiscard]] std::vector<Mark> against(const std::vector<MetricModel>& models, std::size_t metric) const {
    std::vector<Mark> marks;
    if (points.empty()) return marks;
    const MetricScale& scale = models[metric].scale;
    for (const auto& [mean, sd] : models[metric].surrogate.predict_each(points))
      marks.push_back({truths[marks.size()][metric],
                       {scale.undo(mean), scale.undo(mean - kZ95 * sd), scale.undo(mean + kZ95 * sd)}});
    return marks;
  }
};

double coverage_of(const std::vector<Mark>& marks) {
  const auto inside = std::ranges::count_if(
      marks, [](const Mark& mark) { return mark.x >= mark.y.low && mark.x <= mark.y.high; });
  return 100 * static_cast<double>(inside) / static_cast<double>(marks.size());
}

std::string percent_of(const std::vector<Mark>& marks) {
  return marks.empty() ? "" : fmt::format("{:.0f}% of {}", coverage_of(marks), marks.size());
}

// Returns what the model predicted of each tested arm in the round before its test.
std::vector<Mark> forecasts(const RunStory& story, std::size_t metric) {
  std::vector<Mark> marks;
  const std::vector<ArmResult> tests = story.tests();
  for (auto before = story.models.begin(); before != story.models.end(); ++before) {
    const int until = std::next(before) == story.models.end() ? before->first : std::next(before)->first;
    std::vector<Point> arms;
    for (const ArmResult& arm : tests) {
      if (arm.round > before->first && arm.round <= until) arms.push_back(arm.parameters);
    }
    std::ranges::copy(KnownArms(story, arms).against(before->second, metric), std::back_inserter(marks));
  }
  return marks;
}

void add_predictions(const RunStory& story, const KnownArms& probes, Section& section) {
  const Texts metrics = story.problem.metrics();
  std::vector<Point> arms;
  for (const ArmResult& arm : story.tests()) arms.push_back(arm.parameters);
  const KnownArms tested(story, arms);
  const std::vector<MetricModel>& last = story.models.rbegin()->second;
  Topic topic{
      kPredictions,
      {"The table says how often the model's 95% interval held the true value. A share far below 95% means "
       "that the model was too sure."},
      {{"metric", "arms before their test", "tested arms, in the end", "space-filling arms, in the end"}}};
  Figure coverage{.name = "coverage",
                  .title = "Coverage at space-filling arms",
                  .x_label = "round",
                  .y_label = "truths inside the 95% interval (%)",
                  .caption =
                      "The model of each round predicts the same arms, which it has never seen. Honest "
                      "intervals stay near the dotted line.",
                  .rule = 95,
                  .question = kPredictions};
  for (std::size_t m = 0; m < metrics.size(); ++m) {
    const std::vector<Mark> ahead = forecasts(story, m);
    topic.table.add({metrics[m], percent_of(ahead), percent_of(tested.against(last, m)),
                     percent_of(probes.against(last, m))});
    section.figures.push_back({.name = "predictions_" + metrics[m],
                               .title = "Predictions of " + metrics[m],
                               .x_label = "true " + metrics[m],
                               .y_label = "predicted, with its 95% interval",
                               .caption = "Each bar is what the model predicted of an arm before testing it. "
                                          "A bar that misses the dotted line misses the truth.",
                               .series = {{"prediction", Series::Style::kPoints, ahead}},
                               .diagonal = true,
                               .question = kPredictions});
    Series& series = coverage.series.emplace_back(Series{metrics[m]});
    for (const auto& [round, models] : story.models)
      series.marks.push_back({static_cast<double>(round), {coverage_of(probes.against(models, m))}});
  }
  section.figures.push_back(std::move(coverage));
  section.topics.push_back(std::move(topic));
}

Figure final_lengthscales(const RunStory& story) {
  Figure figure{.name = "lengthscales",
                .title = "Lengthscales in the last round",
                .x_label = "",
                .y_label = "lengthscale, as a share of the range",
                .caption =
                    "A short lengthscale means that the model takes the metric to change quickly with that "
                    "parameter. One far above 1 means that it hardly matters.",
                .log_y = true,
                .question = kStructure};
  const Space space(story.problem);
  for (const int owner : space.owners()) figure.categories.push_back(story.problem.parameters[owner].name);
  for (const std::string& metric : story.problem.metrics()) {
    Series& series = figure.series.emplace_back(Series{metric, Series::Style::kPoints});
    for (const double length :
         story.models.rbegin()->second[story.metric_index(metric)].surrogate.lengthscales())
      series.marks.push_back({static_cast<double>(series.marks.size()), {length}});
  }
  return figure;
}

Figure correlation_by_round(const RunStory& story, const KnownArms& probes) {
  Series fitted{"the model's parameter"};
  Series predicted{"between its predictions"};
  for (const auto& [round, models] : story.models) {
    const auto x = static_cast<double>(round);
    predicted.marks.push_back({x, {models[0].surrogate.predicted_correlation(probes.points)}});
    for (const NamedValue& value :
         story.trace[std::min<std::size_t>(round, story.trace.size() - 1)].diagnostics) {
      if (value.name == "rho") fitted.marks.push_back({x, {value.value}});
    }
  }
  return {.name = "rho",
          .title = "Correlation of the simulator with the truth",
          .x_label = "round",
          .y_label = "ρ of " + story.problem.objective.metric,
          .caption =
              "The dotted line is the true ρ over the whole space. Beside it is the correlation between the "
              "model's online and simulator predictions there, and the ρ of its kernel, if it has one.",
          .series = {predicted, fitted},
          .rule = story.facts.rho,
          .question = kStructure};
}

void add_slices(const RunStory& story, Section& section) {
  constexpr int kSteps = 24;
  constexpr std::size_t kMostSlices = 12;
  const std::vector<ArmResult> recommended = story.recommended();
  if (recommended.empty() || !story.world->description().pool.empty()) return;
  const Problem& problem = story.problem;
  std::size_t count = 0;
  for (int j = 0; j < problem.dimensions() && count < kMostSlices; ++j) {
    const Parameter& parameter = problem.parameters[j];
    std::vector<Point> arms;
    for (int step = 0; step <= kSteps; ++step) {
      Point arm = recommended[0].parameters;
      const double share = 1.0 * step / kSteps;
      arm[j] = parameter.nearest(parameter.log_scale
                                     ? parameter.lower * std::pow(parameter.upper / parameter.lower, share)
                                     : std::lerp(parameter.lower, parameter.upper, share));
      if (problem.admits(arm) && (arms.empty() || arm != arms.back())) arms.push_back(std::move(arm));
    }
    if (arms.size() < 2 || !parameter.labels.empty()) continue;
    std::vector<Series> series{{"prediction"},
                               {"truth", Series::Style::kDashed},
                               {"recommended",
                                Series::Style::kPoints,
                                {{recommended[0].parameters[j], {recommended[0].truths[0]}}}}};
    for (const Mark& mark : KnownArms(story, arms).against(story.models.rbegin()->second, 0)) {
      const double x = arms[series[0].marks.size()][j];
      series[0].marks.push_back({x, mark.y});
      series[1].marks.push_back({x, {mark.x}});
    }
    ++count;
    section.figures.push_back(
        {.name = "slice_" + parameter.name,
         .title = "Along " + parameter.name,
         .x_label = parameter.name,
         .y_label = problem.objective.metric,
         .caption =
             "Only this parameter moves. The band is the model's 95% interval, and should hold the truth.",
         .series = std::move(series),
         .log_x = parameter.log_scale,
         .question = kSlices});
  }
  if (count > 0) {
    section.topics.push_back(
        {kSlices,
         {fmt::format("Each slice goes through the arm {}, under the last model. A better value along a "
                      "slice may break a constraint, which the slices do not show.",
                      recommended[0].name)}});
  }
}

}  // namespace

void add_model_topics(const RunStory& story, Section& section) {
  if (story.models.empty()) return;
  const KnownArms probes(story, survey_arms(*story.world, 128, RandomStream(0).child("explanation")));
  add_predictions(story, probes, section);
  section.topics.push_back({kStructure});
  section.figures.insert(section.figures.end(),
                         {final_lengthscales(story), correlation_by_round(story, probes)});
  add_slices(story, section);
}

}  // namespace mtbo
