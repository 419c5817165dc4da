#include "engine/model/regression/simulator_regression.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "engine/model/regression/kernel_regression.h"
#include "engine/numerics/minimize.h"

namespace mtbo {

SimulatorReadings::SimulatorReadings(std::shared_ptr<const GaussianProcess> process, const Dataset& rows)
    : process_(std::move(process)),
      has_seen_all_(process_->data().size() == rows.size() || process_->data().has_summary()) {
  // If the data were large, the process was given the noise that an earlier fit inferred.
  if (std::ranges::any_of(rows.rows, [](const Row& row) { return std::isnan(row.noise_variance); })) {
    unknown_noise_ = process_->hyperparameters().tasks[0].unknown_noise;
    if (unknown_noise_ == 0) unknown_noise_ = process_->result_noise(0);
  }
  std::vector<double> offsets(rows.num_tasks());
  for (int task = 0; task < rows.num_tasks(); ++task) offsets[task] = process_->offset(task);
  std::map<Point, std::vector<const Row*>> repeats;
  for (const Row& row : rows.rows) repeats[row.point].push_back(&row);
  for (const auto& [point, own] : repeats) {
    Prediction& result = results_[point];
    const auto count = static_cast<double>(own.size());
    for (const Row* row : own) {
      result.mean += (row->value - offsets[row->task]) / count;
      if (row->noise_variance > 0) result.sd = std::hypot(result.sd, std::sqrt(row->noise_variance) / count);
    }
  }
  for (int j = 0; repeats.size() > 2 && j < rows.dimensions; ++j) {
    const double first = rows.rows[0].point[j];
    if (std::ranges::all_of(rows.rows, [&](const Row& row) { return row.point[j] == first; }))
      constants_[j] = first;
  }
}

Point SimulatorReadings::as_simulated(Point point) const {
  for (const auto& [j, value] : constants_) point[j] = value;
  return point;
}

Prediction SimulatorReadings::at(Point point) const {
  point = as_simulated(std::move(point));
  const auto found = results_.find(point);
  if (found != results_.end() && found->second.sd == 0) return found->second;
  const auto [mean, sd] = process_->predict(point);
  if (found != results_.end() && !has_seen_all_) {
    const double share = square(sd) / (square(sd) + square(found->second.sd));
    return {std::lerp(mean, found->second.mean, share), sd * std::sqrt(1 - share)};
  }
  return {mean, std::sqrt(square(sd) + unknown_noise_)};
}

std::vector<double> SimulatorReadings::lengthscales() const {
  std::vector<double> lengths = process_->hyperparameters().components[0].lengthscales;
  for (const auto& [j, value] : constants_) lengths[j] = 0.7;
  return lengths;
}

// The fitted state works in units of the sd of the sample's online values.
struct SimulatorRegression::Fitted {
  // These terms have fitted sizes. kScatter is the noise if that is unknown, and otherwise an independent
  // effect of each arm.
  enum Term : std::uint8_t { kBend, kSmooth, kLacked, kOffset, kScatter, kNumTerms };
  using Sizes = std::array<double, kNumTerms>;
  static constexpr double kLineVariance = 4;
  static constexpr double kFloor = 1e-6;

  struct Site {
    Point point;
    int task = kOnlineTask;
    Vector simulated{};
    /// The linear term inherits this variance from the simulators, where they have not run the point.
    double inherited_variance = 0;
  };

  static double matern(double squared_distance) {
    const double r = std::sqrt(5 * squared_distance);
    return (1 + r + r * r / 3) * std::exp(-r);
  }

  [[nodiscard]] Site site_of(const Point& point, int task) const {
    Site site{point, task, Vector(simulators.size())};
    for (int s = 0; s < site.simulated.size(); ++s) {
      const auto [mean, sd] = simulators[s]->at(point);
      site.simulated[s] = (mean - simulated_units[s].mean) / simulated_units[s].sd;
      site.inherited_variance += square(slopes[s] * sd / simulated_units[s].sd);
    }
    return site;
  }

  // Returns the part of a covariance that has no fitted size, and the other terms at size 1.
  [[nodiscard]] std::pair<double, Sizes> terms_of(const Site& first, const Site& second) const {
    double distance = 0;
    double lacked = 0;
    for (std::size_t j = 0; j < first.point.size(); ++j) {
      const double step = square((first.point[j] - second.point[j]) / lengthscales[j]);
      distance += step;
      lacked += is_lacked[j] ? step : 0;
    }
    const auto count = static_cast<double>(first.simulated.size());
    const bool same = distance == 0;
    return {kLineVariance * (1 + first.simulated.dot(second.simulated) / count) +
                (same ? first.inherited_variance : 0),
            {matern((first.simulated - second.simulated).squaredNorm() / (4 * count)), matern(distance),
             matern(lacked), first.task == second.task && first.task != kOnlineTask ? 1.0 : 0.0,
             same && !noise_is_unknown ? 1.0 : 0.0}};
  }

  [[nodiscard]] double covariance(const Site& first, const Site& second) const {
    const auto [fixed, terms] = terms_of(first, second);
    return std::inner_product(terms.begin(), terms.end(), variances.begin(), fixed);
  }

  [[nodiscard]] double known_noise(const Row& row) const {
    return kFloor + (std::isnan(row.noise_variance) ? 0 : row.noise_variance / square(units.sd));
  }
  [[nodiscard]] double noise(const Row& row) const {
    return known_noise(row) + (std::isnan(row.noise_variance) ? variances[kScatter] : 0);
  }

  Vector take(const Dataset& rows) {
    sites.clear();
    Vector values(rows.size());
    for (int i = 0; i < rows.size(); ++i) {
      sites.push_back(site_of(rows.rows[i].point, rows.rows[i].task));
      values[i] = (rows.rows[i].value - units.mean) / units.sd;
    }
    return values;
  }

  void measure_units(const Dataset& sample) {
    const auto units_of = [](Values values) {
      const double sd = standard_deviation(values);
      return Prediction{mean_of(values), sd > 0 ? sd : 1};
    };
    std::vector<double> values(sample.size());
    std::ranges::transform(sample.rows, values.begin(), &Row::value);
    units = units_of(values);
    for (const auto& simulator : simulators) {
      std::vector<double> simulated(sample.size());
      std::ranges::transform(sample.rows, simulated.begin(),
                             [&](const Row& row) { return simulator->at(row.point).mean; });
      simulated_units.push_back(units_of(simulated));
      slopes.push_back(fit_line(simulated, values).slope * simulated_units.back().sd / units.sd /
                       std::sqrt(simulators.size()));
    }
  }

  void fit_sizes(const Dataset& sample) {
    const Vector values = take(sample);
    const int count = sample.size();
    Matrix base(count, count);
    std::array<Matrix, kNumTerms> parts;
    parts.fill(base);
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j <= i; ++j) {
        auto [fixed, terms] = terms_of(sites[i], sites[j]);
        if (i == j && std::isnan(sample.rows[i].noise_variance)) terms[kScatter] = 1;
        base(i, j) = base(j, i) = fixed + (i == j ? known_noise(sample.rows[i]) : 0);
        for (int t = 0; t < kNumTerms; ++t) parts[t](i, j) = parts[t](j, i) = terms[t];
      }
    }
    std::vector<LogNormalPrior> priors;
    Point start;
    for (const double median : {0.1, 0.07, 0.5, std::exp(-1), 0.15}) {
      priors.push_back({median, std::sqrt(1.5)});
      start.push_back(std::log(median));
    }
    const auto loss = [&](Values log_sds, std::span<double> gradient) {
      auto found = loss_of_terms(marginal_loss, base, parts, log_sds, values, gradient);
      if (!found) return kInfinity;
      add_priors(priors, log_sds, found->value, gradient);
      return found->value;
    };
    const Minimum best = minimize(loss, start, {Point(kNumTerms, -7), Point(kNumTerms, 2)}, {50, 1e-3});
    for (int t = 0; t < kNumTerms; ++t) variances[t] = std::exp(2 * best.point[t]);
  }

  void condition(const Dataset& rows) {
    const Vector values = take(rows);
    Matrix matrix = Matrix::Zero(rows.size(), rows.size());
    for (int i = 0; i < rows.size(); ++i) {
      for (int j = 0; j <= i; ++j) matrix(i, j) = covariance(sites[i], sites[j]);
      matrix(i, i) += noise(rows.rows[i]);
    }
    whitener = whitener_of_results(matrix);
    dual = inner_products(whitener, product(whitener, values));
  }

  Simulators simulators;
  bool noise_is_unknown = false;
  std::vector<double> lengthscales{};
  std::vector<bool> is_lacked{};
  Prediction units{};
  std::vector<Prediction> simulated_units{};
  std::vector<double> slopes{};
  Sizes variances{};
  std::vector<Site> sites{};
  Matrix whitener{};
  Vector dual{};
};

SimulatorRegression::SimulatorRegression(Simulators simulators, const Dataset& sample, Dataset data)
    : data_(std::move(data)), fitted_(std::make_unique<Fitted>(Fitted{std::move(simulators)})) {
  fitted_->noise_is_unknown =
      std::ranges::any_of(data_.rows, [](const Row& row) { return std::isnan(row.noise_variance); });
  fitted_->lengthscales = fitted_->simulators.at(0)->lengthscales();
  for (int j = 0; j < data_.dimensions; ++j)
    fitted_->is_lacked.push_back(
        std::ranges::any_of(fitted_->simulators, [&](const auto& one) { return one->lacks(j); }));
  fitted_->measure_units(sample);
  fitted_->fit_sizes(sample);
  fitted_->condition(data_);
}

SimulatorRegression::~SimulatorRegression() = default;

JointPosterior SimulatorRegression::joint(const std::vector<Point>& points,
                                          const std::vector<int>& tasks) const {
  const Fitted& model = *fitted_;
  JointPosterior distribution{{}, std::vector(points.size(), std::vector<double>(points.size()))};
  std::vector<Fitted::Site> sites;
  std::vector<Vector> whitened;
  for (std::size_t i = 0; i < points.size(); ++i) {
    sites.push_back(model.site_of(points[i], tasks[i]));
    Vector shared(data_.size());
    for (int k = 0; k < data_.size(); ++k) shared[k] = model.covariance(sites[i], model.sites[k]);
    distribution.mean.push_back(model.units.mean + model.units.sd * shared.dot(model.dual));
    whitened.push_back(product(model.whitener, shared));
    for (std::size_t j = 0; j <= i; ++j) {
      distribution.covariance[i][j] = distribution.covariance[j][i] =
          square(model.units.sd) * (model.covariance(sites[i], sites[j]) - whitened[i].dot(whitened[j]));
    }
  }
  return distribution;
}

double SimulatorRegression::resolution() const { return fitted_->units.sd * std::sqrt(Fitted::kFloor); }

double SimulatorRegression::result_noise(int task) const {
  const double unknown = fitted_->noise_is_unknown ? fitted_->variances[Fitted::kScatter] : 0;
  return std::max(square(fitted_->units.sd) * unknown, Posterior::result_noise(task));
}

Prediction SimulatorRegression::leave_one_out(int row) const {
  const double precision = fitted_->whitener.col(row).squaredNorm();
  const double sd = fitted_->units.sd;
  return {data_.rows[row].value - sd * fitted_->dual[row] / precision,
          sd * std::sqrt(std::max(0.0, 1 / precision - fitted_->noise(data_.rows[row])))};
}

double SimulatorRegression::noise_variance(int row) const {
  return square(fitted_->units.sd) * fitted_->noise(data_.rows[row]);
}

}  // namespace mtbo
