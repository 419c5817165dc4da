#include "engine/model/regression/stacked_model.h"

#include <algorithm>
#include <utility>

#include "engine/model/fitting/fit.h"
#include "engine/model/regression/fading.h"
#include "engine/model/regression/frozen_process.h"
#include "engine/model/regression/kernel_regression.h"
#include "engine/model/sparse/summary.h"
#include "engine/numerics/minimize.h"

namespace mtbo {
namespace {

using stacking::FrozenProcess;

constexpr int kMostRowsInFit = 200;
// These variances are those of standardized values.
constexpr double kLevelVariance = 4;
constexpr double kTrialVariance = 0.25;
constexpr double kNoiseFloor = 1e-6;
// A model without the simulators is tried only with this many online rows for each parameter, since on fewer
// a rugged function looks like noise. It is also tried only while no slope on them is this many sds from 0.
constexpr int kRowsToDrop = 2;
constexpr double kClearSlope = 2.5;

// The online value may bend as a function of all the simulators' predictions. The sd and the lengthscale of
// that term were tuned on the development worlds of the recommender.
constexpr double kBendSd = 0.3;
constexpr double kBendLengthscale = 1.5;

enum class Premise : std::uint8_t { kSimulatorsTell, kSimulatorsTellNothing };

// These terms of the kernel have fitted sizes. In a point of the fit, the sizes of any fading terms follow
// them, and then the lengthscales of kResidual.
enum Term : std::uint8_t { kOwn, kOthers, kTrend, kResidual, kRough, kUnknownNoise, kNumTerms };

// Returns a matrix that is 1 where two points are the same, and 0 elsewhere.
Matrix coincidences(const Matrix& first, const Matrix& second) {
  Matrix same = Matrix::Zero(first.cols(), second.cols());
  for (int j = 0; j < second.cols(); ++j) {
    for (int i = 0; i < first.cols(); ++i) {
      if (first(0, i) == second(0, j) && first.col(i) == second.col(j)) same(i, j) = 1;
    }
  }
  return same;
}

// The features that the kernel needs of some points, with a column for each point.
struct Features {
  Matrix points;
  /// These are the simulators' standardized predictions of this metric, and of all metrics. Each matrix is
  /// divided by the square root of its number of rows.
  Matrix own;
  Matrix all;
  Matrix trend;
  /// Each simulator of this metric has a matrix whose inner products are the variance that its rows explain.
  std::vector<Matrix> whitened;
};

class Stacked final : public Posterior {
 public:
  Stacked(const std::string& metric, Dataset data, const std::vector<SimulatedMetric>& simulated,
          Premise premise)
      : data_(std::move(data)),
        online_(data_.only(Source::kOnline)),
        simulated_(simulated),
        is_alone_(premise == Premise::kSimulatorsTellNothing) {
    for (int k = 0; k < std::ssize(simulated); ++k) {
      if (simulated[k].metric == metric)
        links_.push_back({k, simulated[k].process.get(), 0, is_alone_ ? 0.0 : 1.0});
    }
    std::vector<Point> points;
    points.reserve(online_.rows.size());
    for (const Row& row : online_.rows) points.push_back(row.point);
    tested_ = features_of(points);
    standardize();
    if (!is_alone_) link_simulators();
    fit();
  }

  /// Returns the log density of the online values and the fitted sizes, up to a constant.
  [[nodiscard]] double evidence() const { return evidence_; }

  [[nodiscard]] bool may_drop_simulators() const {
    return !simulated_.empty() && online_.size() >= kRowsToDrop * data_.dimensions &&
           std::ranges::none_of(links_, [](const Link& link) {
             return square(link.slope) > square(kClearSlope) * (link.weight - square(link.slope));
           });
  }

  [[nodiscard]] const Dataset& data() const override { return data_; }
  [[nodiscard]] double spread() const override { return scale_; }
  [[nodiscard]] double resolution() const override { return std::sqrt(kNoiseFloor) * scale_; }
  [[nodiscard]] std::vector<double> lengthscales() const override {
    return {lengthscales_.begin(), lengthscales_.end()};
  }
  [[nodiscard]] bool is_summarized() const override {
    return std::ranges::any_of(simulated_,
                               [](const SimulatedMetric& one) { return one.num_rows > kMostExactRows; });
  }
  [[nodiscard]] double result_noise(int task) const override {
    const Link* link = link_of(task);
    const double unknown = link != nullptr      ? link->process->result_noise()
                           : unknown_.sum() > 0 ? sizes_[kUnknownNoise] * square(scale_)
                                                : 0;
    return std::max(unknown, Posterior::result_noise(task));
  }

  [[nodiscard]] std::vector<Prediction> predict_each(const std::vector<Point>& points) const override {
    // The points are taken in chunks, since the features of a point may have thousands of entries.
    constexpr std::ptrdiff_t kChunk = 512;
    std::vector<Prediction> predictions;
    for (auto first = points.begin(); first != points.end();) {
      const auto last = first + std::min(kChunk, points.end() - first);
      std::ranges::copy(predict_at(features_of({std::exchange(first, last), last})),
                        std::back_inserter(predictions));
    }
    return predictions;
  }

  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& tasks) const override {
    // A look-ahead asks for each point in every source.
    std::map<Point, int> places;
    std::vector<Point> distinct;
    for (const Point& point : points) {
      if (places.try_emplace(point, static_cast<int>(distinct.size())).second) distinct.push_back(point);
    }
    const Features at = features_of(distinct);
    const Matrix online_prior = kernel(at, at);
    // For each source, these hold its covariances with the online rows, and a simulator's own covariances.
    std::vector<Matrix> crosses{kernel(tested_, at)};
    std::vector<Matrix> own_covariances(links_.size() + 1);
    struct Site {
      int place;
      std::size_t source;
      double unit;
    };
    std::vector<Site> sites;
    JointPosterior distribution;
    Matrix cross(online_.size(), std::ssize(points));
    crosses.resize(own_covariances.size());
    for (int i = 0; i < std::ssize(points); ++i) {
      const Link* link = link_of(tasks[i]);
      const Site& site =
          sites.emplace_back(places.at(points[i]), link == nullptr ? 0 : link - links_.data() + 1,
                             link == nullptr ? scale_ : link->process->spread());
      if (link != nullptr && own_covariances[site.source].size() == 0) {
        own_covariances[site.source] = simulator_covariance(site.source - 1, at, at);
        crosses[site.source] = link->slope * simulator_covariance(site.source - 1, tested_, at);
      }
      cross.col(i) = crosses[site.source].col(site.place);
      distribution.mean.push_back(link == nullptr
                                      ? centre_ + scale_ * prior_mean(at, site.place)
                                      : link->process->centre() +
                                            site.unit * std::sqrt(links_.size()) *
                                                at.own(static_cast<int>(site.source) - 1, site.place));
    }
    const Matrix whitened = product(whitener_, cross);
    const Vector shifts = inner_products(whitened, residuals_);
    const Matrix explained = inner_products(whitened, whitened);
    for (int j = 0; j < std::ssize(sites); ++j) {
      const Site& b = sites[j];
      distribution.mean[j] += b.unit * shifts[j];
      std::vector<double>& row = distribution.covariance.emplace_back(sites.size());
      for (int i = 0; i < std::ssize(sites); ++i) {
        const Site& a = sites[i];
        const std::size_t source = std::max(a.source, b.source);
        const double prior = source == 0            ? online_prior(a.place, b.place)
                             : a.source == b.source ? own_covariances[source](a.place, b.place)
                             : std::min(a.source, b.source) == 0
                                 ? links_[source - 1].slope * own_covariances[source](a.place, b.place)
                                 : 0;
        row[i] = a.unit * b.unit * (prior - explained(i, j));
      }
    }
    return distribution;
  }

 private:
  // A link ties the online value to a simulator of this metric. It inherits `slope` times that GP's error.
  struct Link {
    int index;
    const FrozenProcess* process;
    double slope = 0;
    /// The weight is the second moment of the slope.
    double weight = 1;
  };

  // Until two online rows can show a slope, its prior mean is one half, so that a first batch follows the
  // simulators but also learns whether they mislead.
  [[nodiscard]] bool is_trusting() const { return online_.size() < 2 && !links_.empty(); }
  [[nodiscard]] double level_variance() const {
    return is_trusting() && online_.size() == 0 ? 0.1 : kLevelVariance;
  }

  [[nodiscard]] double bend_variance() const { return simulated_.empty() || is_alone_ ? 0 : square(kBendSd); }
  [[nodiscard]] double prior_mean(const Features& at, Eigen::Index point) const {
    return is_trusting() ? 0.5 * at.own.col(point).sum() / std::sqrt(links_.size()) : 0;
  }

  [[nodiscard]] const Link* link_of(int task) const {
    const auto found = std::ranges::find_if(links_, [&](const Link& link) {
      return data_.tasks[task].shares_source({Source::kOffline, 0, simulated_[link.index].simulator});
    });
    return found == links_.end() ? nullptr : &*found;
  }

  [[nodiscard]] Features features_of(const std::vector<Point>& points) const {
    const auto count = std::ssize(points);
    Features at{columns_of(points, data_.dimensions),
                Matrix(std::ssize(links_), count),
                Matrix(std::ssize(simulated_), count),
                {},
                {}};
    at.trend = std::sqrt(12.0 / data_.dimensions) * (at.points.array() - 0.5);
    for (int k = 0; k < std::ssize(simulated_); ++k) {
      const FrozenProcess& process = *simulated_[k].process;
      const auto link = std::ssize(at.whitened);
      const bool is_own = link < std::ssize(links_) && links_[link].index == k;
      const Vector means = process.means(points, is_own ? &at.whitened.emplace_back() : nullptr);
      at.all.row(k) = means / std::sqrt(simulated_.size());
      if (is_own) at.own.row(link) = means / std::sqrt(links_.size());
    }
    return at;
  }

  [[nodiscard]] std::vector<Prediction> predict_at(const Features& at) const {
    const Matrix whitened = product(whitener_, kernel(tested_, at));
    const Vector means = inner_products(whitened, residuals_);
    Vector variances =
        (sizes_[kOwn] * at.own.colwise().squaredNorm() + sizes_[kOthers] * at.all.colwise().squaredNorm() +
         sizes_[kTrend] * at.trend.colwise().squaredNorm() - whitened.colwise().squaredNorm())
            .array() +
        (level_variance() + bend_variance() + sizes_[kResidual] + sizes_[kRough]);
    for (std::size_t s = 0; s < links_.size(); ++s) {
      variances.array() += links_[s].weight * (links_[s].process->prior_variance() -
                                               at.whitened[s].colwise().squaredNorm().transpose().array());
    }
    std::vector<Prediction> predictions(means.size());
    for (int i = 0; i < means.size(); ++i)
      predictions[i] = {centre_ + scale_ * (prior_mean(at, i) + means[i]),
                        scale_ * std::sqrt(std::max(variances[i], 0.0))};
    return predictions;
  }

  // Returns the posterior covariance of a simulator's GP.
  [[nodiscard]] Matrix simulator_covariance(std::size_t link, const Features& first,
                                            const Features& second) const {
    return links_[link].process->prior(first.points, second.points) -
           inner_products(first.whitened[link], second.whitened[link]);
  }

  [[nodiscard]] Matrix fixed_terms(const Features& first, const Features& second) const {
    Matrix sum = Matrix::Constant(first.points.cols(), second.points.cols(), level_variance());
    for (std::size_t s = 0; s < links_.size(); ++s)
      sum += links_[s].weight * simulator_covariance(s, first, second);
    if (bend_variance() > 0) {
      const Vector lengthscales = Vector::Constant(first.all.rows(), kBendLengthscale);
      sum += bend_variance() * stacking::correlations(first.all, second.all, lengthscales);
    }
    return sum;
  }

  [[nodiscard]] Matrix kernel(const Features& first, const Features& second) const {
    return fixed_terms(first, second) + sizes_[kOwn] * inner_products(first.own, second.own) +
           sizes_[kOthers] * inner_products(first.all, second.all) +
           sizes_[kTrend] * inner_products(first.trend, second.trend) +
           sizes_[kRough] * coincidences(first.points, second.points) +
           sizes_[kResidual] * stacking::correlations(first.points, second.points, lengthscales_);
  }

  // The scale is the sd that online values would have over the simulators' design. While the rows are few, it
  // leans to the simulator's own.
  void standardize() {
    std::vector<double> values;
    std::vector<double> errors{0};
    for (const Row& row : online_.rows) {
      values.push_back(row.value);
      if (row.noise_variance > 0) errors.push_back(std::sqrt(row.noise_variance));
    }
    const double count = online_.size();
    const double simulated_sd = links_.empty() ? kNaN : links_[0].process->spread();
    centre_ = !values.empty() ? mean_of(values) : links_.empty() ? 0 : links_[0].process->centre();
    scale_ = std::fmax(standard_deviation(values), mean_of(errors));
    if (!(scale_ > 1e-12 * std::abs(centre_))) {
      scale_ = !links_.empty() ? simulated_sd : centre_ == 0 ? 1 : std::abs(centre_);
    } else if (!links_.empty() && !is_alone_) {
      const double seen = (tested_.own.colwise() - tested_.own.rowwise().mean()).squaredNorm();
      scale_ /= std::sqrt((seen + 2) / (count + 1));
      scale_ *= std::pow(std::clamp(simulated_sd / scale_, 0.2, 5.0), 1 / count);
    }
    if (is_trusting()) scale_ = simulated_sd;
    if (is_trusting() && !values.empty()) centre_ -= scale_ * prior_mean(tested_, 0);
    values_ = (vector_of(values).array() - centre_) / scale_;
    if (is_trusting()) values_.setZero();
    noise_ = unknown_ = Vector::Zero(online_.size());
    for (int i = 0; i < online_.size(); ++i) {
      const double known = online_.rows[i].noise_variance;
      (std::isnan(known) ? unknown_[i] : noise_[i]) = std::isnan(known) ? 1 : known / square(scale_);
    }
    noise_.array() += kNoiseFloor;
  }

  // Estimates the slopes by a Bayesian linear regression on the simulators' predictions of this metric.
  void link_simulators() {
    if (links_.empty() || online_.size() == 0) return;
    const Matrix predicted =
        (std::sqrt(links_.size()) * (tested_.own.colwise() - tested_.own.rowwise().mean())).transpose();
    const Matrix identity = Matrix::Identity(predicted.cols(), predicted.cols());
    double residual = 0.5;
    for (int pass = 0; pass < 4; ++pass) {
      const Matrix whitener = whitener_of(inner_products(predicted, predicted) / residual + identity);
      const Matrix covariance = inner_products(whitener, whitener);
      const Vector slopes = product(covariance, inner_products(predicted, values_)) / residual;
      residual = ((values_ - product(predicted, slopes)).squaredNorm() + 0.5) / online_.size();
      for (int s = 0; s < slopes.size(); ++s) {
        links_[s].weight = square(slopes[s]) + covariance(s, s);
        links_[s].slope = slopes[s];
      }
    }
  }

  // Returns a prior for the sd of each term and for each lengthscale. They were tuned on the development
  // worlds of the recommender.
  [[nodiscard]] std::vector<LogNormalPrior> priors() const {
    const double usual = 0.22 * std::sqrt(data_.dimensions);
    if (is_alone_) {
      std::vector<LogNormalPrior> chosen{{0.03, 0.3}, {0.03, 0.7}, {0.05, 0.7},
                                         {1, 0.5},    {0.02, 1},   {0.15, 1}};
      chosen.insert(chosen.end(), data_.dimensions, {usual, 0.4});
      return chosen;
    }
    // Without a simulator of this metric, the residual GP must explain all of it.
    std::vector<LogNormalPrior> chosen{{1, 0.3},  {0.5, 0.7}, {0.2, 0.7}, {links_.empty() ? 1 : 0.2, 0.8},
                                       {0.02, 1}, {0.15, 1}};
    // The residual GP's lengthscales lean to the simulators', and a little to those of a single-task GP.
    for (int j = 0; j < data_.dimensions; ++j) {
      double sum = 0.25 * std::log(usual);
      for (const Link& link : links_)
        sum += std::log(link.process->lengthscales()[j]) / static_cast<double>(links_.size());
      chosen.emplace_back(links_.empty() ? usual : std::exp(sum / 1.25), links_.empty() ? 0.7 : 0.4);
    }
    return chosen;
  }

  void take(Values point) {
    sizes_.resize(point.size() - data_.dimensions);
    for (std::size_t term = 0; term < sizes_.size(); ++term) sizes_[term] = std::exp(2 * point[term]);
    lengthscales_ = vector_of(point.subspan(sizes_.size())).array().exp();
  }

  // What fades with an arm's age is no part of its long-run value, so it acts on the rows like correlated
  // noise. It has a part that all arms share, one that follows the simulators, and a smooth rest.
  [[nodiscard]] std::vector<Matrix> terms_of_age() const {
    if (!has_ages(online_.rows)) return {};
    const Vector lengthscales = Vector::Constant(data_.dimensions, 0.3 * std::sqrt(data_.dimensions));
    const Matrix smooth = stacking::correlations(tested_.points, tested_.points, lengthscales);
    return fading_terms(online_.rows, (inner_products(tested_.all, tested_.all) + smooth).array() + 2);
  }

  [[nodiscard]] Matrix noise_covariance() const {
    Matrix noise = noise_.asDiagonal();
    for (int i = 0; i < online_.size(); ++i) {
      const int task = online_.rows[i].task;
      const double known = square(online_.tasks[task].offset_sd / scale_);
      for (int j = 0; j < online_.size() && task != kOnlineTask; ++j)
        noise(i, j) += task != online_.rows[j].task ? 0 : std::isnan(known) ? kTrialVariance : known;
    }
    return noise;
  }

  // Finds the posterior mode on evenly spaced rows, and then conditions on all rows.
  void fit() {
    std::vector<int> rows(std::min(online_.size(), kMostRowsInFit));
    for (int i = 0; i < std::ssize(rows); ++i) rows[i] = i * online_.size() / static_cast<int>(rows.size());
    const auto sample = [&](const Matrix& whole) -> Matrix { return whole(rows, rows); };
    const Matrix points = tested_.points(Eigen::indexing::all, rows);
    const Vector values = values_(rows);
    const Matrix fixed = sample(fixed_terms(tested_, tested_) + noise_covariance());
    std::vector<Matrix> terms{sample(inner_products(tested_.own, tested_.own)),
                              sample(inner_products(tested_.all, tested_.all)),
                              sample(inner_products(tested_.trend, tested_.trend)),
                              {},
                              coincidences(points, points),
                              sample(unknown_.asDiagonal())};
    const std::vector<Matrix> fading = terms_of_age();
    std::ranges::transform(fading, std::back_inserter(terms), sample);
    std::vector<LogNormalPrior> chosen = priors();
    chosen.insert(chosen.begin() + kNumTerms, fading.size(), {0.2, 1});
    const auto loss = [&](Values point, std::span<double> gradient) {
      take(point);
      terms[kResidual] = stacking::correlations(points, points, lengthscales_);
      auto found = loss_of_terms(marginal_loss, fixed, terms, point, values, gradient);
      if (!found) return kInfinity;
      const Matrix pull = sizes_[kResidual] * found->sensitivity.cwiseProduct(terms[kResidual]);
      const Vector by_lengthscale =
          (product(Matrix(points.cwiseAbs2()), pull) - product(points, pull).cwiseProduct(points))
              .rowwise()
              .sum();
      for (int j = 0; j < data_.dimensions; ++j)
        gradient[terms.size() + j] = by_lengthscale[j] / square(lengthscales_[j]);
      add_priors(chosen, point, found->value, gradient);
      return found->value;
    };

    Point start;
    Box box;
    for (const auto& [median, log_sd] : chosen) {
      box.lower.push_back(std::log(median) - 6 * log_sd);
      box.upper.push_back(std::log(median) + 6 * log_sd);
      start.push_back(std::log(median));
    }

    if (rows.empty()) {
      take(start);
    } else {
      const auto found = minimize(loss, start, box, {60, 1e-3});
      take(found.point);
      evidence_ = -found.value - static_cast<double>(rows.size()) * std::log(scale_);
    }
    Matrix covariance = kernel(tested_, tested_) + noise_covariance();
    covariance.diagonal() += sizes_[kUnknownNoise] * unknown_;
    for (std::size_t t = 0; t < fading.size(); ++t) covariance += sizes_[kNumTerms + t] * fading[t];
    whitener_ = whitener_of_results(covariance);
    residuals_ = product(whitener_, values_);
  }

  Dataset data_;
  Dataset online_;
  std::vector<SimulatedMetric> simulated_;
  bool is_alone_;
  double evidence_ = 0;
  std::vector<Link> links_;
  Features tested_;
  double centre_ = 0;
  double scale_ = 1;
  // The following members are in units of the scale.
  Vector values_;
  Vector noise_;
  /// This is 1 at the rows whose noise is unknown, and 0 at the others.
  Vector unknown_;
  std::vector<double> sizes_;
  Vector lengthscales_;
  Matrix whitener_;
  Vector residuals_;
};

}  // namespace

void refit(SimulatedMetric& model, const Dataset& data, RandomStream random) {
  Dataset own = data.with_simulator(model.simulator);
  own = own.select(own.indices(Source::kOffline));
  if (std::exchange(model.num_rows, own.size()) == own.size()) return;
  // The data keep one online task without rows, so that later batches have scales of their own.
  const int extra = static_cast<int>(std::ranges::count(own.tasks, Source::kOnline, &Task::source)) - 1;
  own.tasks.erase(own.tasks.begin(), own.tasks.begin() + extra);
  for (Row& row : own.rows) row.task -= extra;
  const FitResult fit = fit_surrogate(own, {.restarts = 1, .rows = {.sample = {{kMostRowsInFit, random}}}},
                                      random, model.state);
  model.state = fit.state;
  model.process = std::make_shared<const FrozenProcess>(fit.processes[0], own.rows);
}

std::shared_ptr<const Posterior> fit_stacked(const std::string& metric, Dataset data,
                                             const std::vector<SimulatedMetric>& simulated) {
  auto informed = std::make_shared<const Stacked>(metric, data, simulated, Premise::kSimulatorsTell);
  if (!informed->may_drop_simulators()) return informed;
  auto alone =
      std::make_shared<const Stacked>(metric, std::move(data), simulated, Premise::kSimulatorsTellNothing);
  return alone->evidence() > informed->evidence() ? alone : informed;
}

}  // namespace mtbo
