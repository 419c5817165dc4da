#include "mtbo/multi_task_model.h"

#include "engine/evidence/metric_evidence.h"
#include "engine/model/fitting/fit.h"
#include "mtbo/errors.h"

namespace mtbo {

struct MultiTaskModel::State {
  Space space;
  FitResult fit;
};

MultiTaskModel::MultiTaskModel(const Problem& problem, const std::vector<Observation>& observations,
                               const std::string& metric, RandomStream random) {
  Evidence evidence{Domain(problem)};
  evidence.add(observations);
  const Dataset data = arrange_metric(evidence, metric).data;
  if (data.count(Source::kOnline) == 0) {
    throw InputError("there is no online observation of the metric '" + metric + "'");
  }
  state_ = std::make_shared<const State>(State{
      evidence.domain().space(), fit_surrogate(data, {.correlation = CorrelationPrior::kFree}, random)});
}

std::vector<Prediction> MultiTaskModel::predict(const std::vector<Point>& points) const {
  std::vector<Prediction> predictions;
  predictions.reserve(points.size());
  for (const Point& point : points) {
    predictions.push_back(state_->fit.surrogate.predict(state_->space.encode(point)));
  }
  return predictions;
}

double MultiTaskModel::correlation() const { return state_->fit.correlation; }

}  // namespace mtbo
