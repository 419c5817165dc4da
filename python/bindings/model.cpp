// The multi-task GP of the built-in methods, for acquisitions that are written in Python.
#include <fmt/format.h>

#include "engine/methods/adaptive.h"
#include "experiments/base/map_reader.h"
#include "experiments/base/text.h"
#include "experiments/bench/arm_check.h"
#include "mtbo/advisor.h"
#include "mtbo/errors.h"
#include "python/bindings/watch.h"

namespace mtbo::python {
namespace {

class FittedModel {
 public:
  FittedModel(const Experiment& experiment, const std::string& options, int seed, Watch& watch)
      : history_(experiment.problem()) {
    MapReader reader(parse_yaml(options, "the options", false), "the model's options");
    const ModelOptions model = read_model_options(reader, AdaptiveOptions().model);
    static_cast<void>(reader.finish());
    history_.add(experiment.observations());
    for (const std::string& metric : history_.problem().metrics()) {
      const Dataset data = history_.dataset(metric);
      if (data.count(Source::kOnline) == 0)
        throw InputError(fmt::format("there is no online observation of the metric {}", excerpt(metric)));
      const FitResult fit =
          watch.compute([&] { return fit_surrogate(data, model, RandomStream(seed).child(metric)); });
      if (surrogates_.empty()) correlation_ = fit.correlation;
      surrogates_.push_back(fit.surrogate);
    }
    belief_ = make_belief(history_, surrogates_);
  }

  /// The mean and the sd of each arm.
  [[nodiscard]] Matrix predict(const Matrix& arms, const std::string& metric,
                               const std::string& source) const {
    const Surrogate& surrogate = surrogate_of(metric);
    const int task = task_of(surrogate, source);
    const std::vector weights(surrogate.size(), 1.0 / surrogate.size());
    std::vector<std::vector<double>> rows;
    for (const Point& point : encoded(arms)) {
      std::vector<Prediction> parts;
      parts.reserve(weights.size());
      for (const auto& member : surrogate.members) parts.push_back(member->predict(point, task));
      const auto [mean, sd] = mix(parts, weights);
      rows.push_back({mean, sd});
    }
    return matrix_of(rows, 2);
  }

  [[nodiscard]] Matrix covariance(const Matrix& arms, const std::string& metric, const Texts& sources) const {
    constexpr std::size_t kMostArms = 5000;
    const Surrogate& surrogate = surrogate_of(metric);
    if (surrogate.size() > 1) throw InputError("a mixture of sampled models has no one covariance");
    const std::vector<Point> points = encoded(arms);
    if (sources.size() != points.size()) throw InputError("give one source, or one for each arm");
    if (points.size() > kMostArms)
      throw InputError(fmt::format("a covariance takes at most {} arms", kMostArms));
    std::vector<int> tasks;
    for (const std::string& source : sources) tasks.push_back(task_of(surrogate, source));
    return matrix_of(surrogate.member(0).joint(points, tasks).covariance, points.size());
  }

  [[nodiscard]] std::vector<double> feasibility(const Matrix& arms) const {
    std::vector<double> probabilities;
    for (const Point& point : encoded(arms)) probabilities.push_back(belief_.feasibility(point));
    return probabilities;
  }

  [[nodiscard]] std::optional<std::string> recommend() const {
    return recommend_tested(history_, belief_, Rule::kExpected, kNaN).arm_name;
  }
  [[nodiscard]] double correlation() const { return correlation_; }

 private:
  [[nodiscard]] std::vector<Point> encoded(const Matrix& arms) const {
    std::vector<Point> points = points_of(arms, history_.problem());
    check_arms(box_of(history_.problem()), points, static_cast<int>(points.size()));
    for (Point& point : points) point = history_.space().encode(point);
    return points;
  }

  [[nodiscard]] const Surrogate& surrogate_of(const std::string& metric) const {
    const Texts metrics = history_.problem().metrics();
    const auto found = std::ranges::find(metrics, metric);
    if (found == metrics.end())
      throw InputError(fmt::format("unknown metric {}; {}", excerpt(metric), suggestion(metric, metrics)));
    return surrogates_[found - metrics.begin()];
  }

  // A simulator's latest batch stands for it.
  [[nodiscard]] int task_of(const Surrogate& surrogate, const std::string& name) const {
    const int source = source_named(history_.problem(), name);
    if (source == 0) return kOnlineTask;
    const std::vector<Task>& tasks = surrogate.member(0).data().tasks;
    for (int task = static_cast<int>(tasks.size()) - 1; task >= 0; --task) {
      if (tasks[task].shares_source({Source::kOffline, 0, source - 1})) return task;
    }
    throw InputError(fmt::format("the model has no result of the source {}", excerpt(name)));
  }

  History history_;
  std::vector<Surrogate> surrogates_;
  Belief belief_;
  double correlation_ = kNaN;
};

}  // namespace

void bind_model(py::module_& module) {
  py::class_<FittedModel>(module, "Model")
      .def(py::init<const Experiment&, const std::string&, int, Watch&>())
      .def("predict", &FittedModel::predict)
      .def("covariance", &FittedModel::covariance)
      .def("feasibility", &FittedModel::feasibility)
      .def("recommend", &FittedModel::recommend)
      .def("correlation", &FittedModel::correlation);
}

}  // namespace mtbo::python
