#include "experiments/advisor/advisor_method.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/methods/model_based.h"
#include "engine/problem/source_id.h"
#include "experiments/advisor/states.h"
#include "experiments/base/csv.h"
#include "experiments/bench/problem_format.h"
#include "experiments/data/arm_reader.h"
#include "mtbo/advisor.h"

namespace mtbo {
namespace {

class Advisor final : public ModelBased {
 public:
  explicit Advisor(const MethodContext& context)
      : problem_(context.problem),
        shortlist_(context.budget.shortlist),
        problem_text_(problem_as_yaml(context.problem)),
        options_{.seed = context.seed, .control = {.threads = 1, .stop = context.stop}} {
    Texts header{"arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem", "days_running"};
    for (const Parameter& parameter : problem_.parameters) header.push_back(qualified(parameter.name));
    data_ = csv_line(header);
    for (const Point& arm : context.pool) options_.pool.push_back({"", arm});
  }

  void tell(const std::vector<Observation>& observations) override {
    const auto written = [](double value) { return std::isnan(value) ? "" : fmt::format("{}", value); };
    for (const Observation& one : observations) {
      Texts row{one.arm_name,
                SourceId::of(one).name(problem_),
                std::to_string(one.trial_index),
                one.metric_name,
                written(one.mean),
                written(one.sem),
                one.days_running > 0 ? written(one.days_running) : ""};
      for (int j = 0; j < problem_.dimensions(); ++j)
        row.push_back(value_as_field(problem_.parameters[j], one.parameters[j]).text());
      data_ += csv_line(row);
    }
  }

  std::vector<Point> ask(const Request& request) override {
    options_.source = SourceId(request.source).name(problem_);
    options_.count = request.count;
    std::vector<Point> arms;
    if (request.count == 0) return arms;
    for (const NamedArm& arm : suggest(experiment(), options_).arms) arms.push_back(arm.parameters);
    return arms;
  }

  Recommendation recommend() override {
    const Advice fitted = fit(experiment(), {options_.seed, options_.control});
    models_.clear();
    for (const MetricAnalysis& metric : fitted.state->analysis.metrics)
      models_.push_back({metric.average.surrogate, metric.scale()});
    if (problem_.has_several_objectives()) return {.arm_names = fitted.shortlist(shortlist_)};
    const AdvisedArm& advice = fitted.recommendation;
    if (!advice.arm_name) return {};
    return {advice.arm_name, {{"probability_better", advice.probability_better}}};
  }

  [[nodiscard]] bool knows_sources() const override { return true; }
  [[nodiscard]] std::vector<MetricModel> models() const override { return models_; }

 private:
  [[nodiscard]] Experiment experiment() const { return Experiment::parse(problem_text_, data_); }

  Problem problem_;
  int shortlist_;
  std::string problem_text_;
  std::string data_;
  SuggestOptions options_;
  std::vector<MetricModel> models_;
};

}  // namespace

MethodFactory configure_advisor(OptionReader& /*reader*/) {
  return [](const MethodContext& context) { return std::make_unique<Advisor>(context); };
}

}  // namespace mtbo
