#include "engine/model/screening/long_run.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/evidence/spells.h"
#include "engine/model/regression/fading.h"
#include "engine/model/regression/kernel_regression.h"
#include "engine/numerics/minimize.h"

namespace mtbo {
namespace {

// The increments of all spells, in standardized units. Those of the status quo have no age, since users have
// long been used to it.
struct Increments {
  std::vector<Row> rows;
  /// Each row has its spell, its number of days, and a key of the calendar days that it covers.
  std::vector<int> spells;
  std::vector<double> lengths;
  std::vector<std::pair<int, double>> periods;
  double scale = 1;
};

Increments increments_of(const Evidence& evidence, const std::vector<Spell>& spells) {
  const std::vector<Record>& records = evidence.records();
  // If a trial reads an arm several times, its arms are taken to have started together.
  const bool is_read_again = std::ranges::any_of(spells, [&](const Spell& spell) {
    return std::ranges::adjacent_find(spell, {}, [&](int i) { return records[i].trial_index; }) !=
           spell.end();
  });
  Increments all;
  std::vector<double> latest;
  std::vector<double> errors{0};
  for (int s = 0; s < std::ssize(spells); ++s) {
    const Record* earlier = nullptr;
    for (const int i : spells[s]) {
      const Record& record = records[i];
      const Observation own = earlier == nullptr ? Observation(record) : increment_of(record, *earlier);
      const double from = earlier == nullptr ? 0 : earlier->days_running;
      Row& row = all.rows.emplace_back(Row{record.point, kOnlineTask, own.mean, square(own.sem)});
      if (record.arm_name != evidence.problem().status_quo) {
        row.from_day = from;
        row.to_day = record.days_running;
      }
      all.spells.push_back(s);
      all.lengths.push_back(record.days_running - from);
      all.periods.emplace_back(record.trial_index, is_read_again ? record.days_running : 0);
      latest.push_back(record.mean);
      if (record.sem > 0) errors.push_back(record.sem);
      earlier = &record;
    }
  }
  const double centre = mean_of(latest);
  const double scale = std::fmax(standard_deviation(latest), mean_of(errors));
  all.scale = scale > 0 ? scale : 1;
  for (Row& row : all.rows) {
    row.value = (row.value - centre) / all.scale;
    row.noise_variance /= square(all.scale);
  }
  return all;
}

// An increment is its arm's long-run value, plus the level of its calendar days, fading effects and noise.
class FadingModel {
 public:
  explicit FadingModel(const Increments& all) : all_(all), count_(static_cast<int>(all.rows.size())) {
    const auto matrix_of = [&](const auto& entry) {
      Matrix matrix(count_, count_);
      for (int j = 0; j < count_; ++j) {
        for (int i = 0; i < count_; ++i) matrix(i, j) = entry(i, j);
      }
      return matrix;
    };
    const std::vector<Row>& rows = all.rows;
    const auto closeness = [&](int i, int j) {
      const Point& point = rows[i].point;
      if (point.empty() || rows[j].point.empty()) return 0.0;
      return std::exp(-5 * square(distance_between(point, rows[j].point)) /
                      static_cast<double>(point.size()));
    };
    noise_ =
        matrix_of([&](int i, int j) { return i == j ? 1e-6 + std::fmax(rows[i].noise_variance, 0) : 0; });
    terms_.push_back(matrix_of(closeness));
    terms_.push_back(matrix_of([&](int i, int j) { return rows[i].point == rows[j].point ? 1.0 : 0.0; }));
    terms_.push_back(matrix_of(
        [&](int i, int j) { return i == j && std::isnan(rows[i].noise_variance) ? 1 / all.lengths[i] : 0; }));
    terms_.push_back(matrix_of([&](int i, int j) { return all.periods[i] == all.periods[j] ? 1.0 : 0.0; }));
    std::ranges::move(fading_terms(rows, Matrix::Ones(count_, count_)), std::back_inserter(terms_));
    std::ranges::move(fading_terms(rows, 0.5 * (terms_[kSmooth] + terms_[kOwn])), std::back_inserter(terms_));
    values_.resize(count_);
    std::ranges::transform(rows, values_.data(), &Row::value);
    fit();
  }

  struct Forecast {
    /// Each spell's reading exceeds its long-run value by this much.
    Vector excesses;
    Matrix covariance;
  };

  // Each arm's long-run value has a flat prior here, so that the models that follow see every result once.
  [[nodiscard]] Forecast forecast(int num_spells) const {
    constexpr double kFlatVariance = 1e3;
    Matrix fading = Matrix::Zero(count_, count_);
    for (std::size_t t = kFirstFading; t < terms_.size(); ++t) fading += sizes_[t] * terms_[t];
    const Matrix periods = sizes_[kPeriod] * terms_[kPeriod];
    const Matrix whitener = whitener_of_results(noise_ + sizes_[kUnknownNoise] * terms_[kUnknownNoise] +
                                                fading + periods + kFlatVariance * terms_[kOwn]);
    Matrix weights = Matrix::Zero(count_, num_spells);
    for (int i = 0; i < count_; ++i) weights(i, all_.spells[i]) = all_.lengths[i];
    for (int s = 0; s < num_spells; ++s) weights.col(s) /= weights.col(s).sum();
    const Matrix shared = product(fading, weights);
    const Matrix whitened = product(whitener, shared);
    const Matrix with_periods = whitened + product(whitener, product(periods, weights));
    return {inner_products(with_periods, product(whitener, values_)),
            inner_products(weights, shared) - inner_products(whitened, whitened)};
  }

 private:
  enum Term : std::uint8_t { kSmooth, kOwn, kUnknownNoise, kPeriod, kFirstFading };

  // The sizes come from the first rows, which are whole spells.
  void fit() {
    constexpr int kMostRows = 300;
    constexpr double kVarianceOfLevel = 4;
    const int count = std::min(count_, kMostRows);
    std::vector<Matrix> terms;
    terms.reserve(terms_.size());
    for (const Matrix& term : terms_) terms.emplace_back(term.topLeftCorner(count, count));
    const Matrix fixed = noise_.topLeftCorner(count, count).array() + kVarianceOfLevel;
    const Vector values = values_.head(count);
    std::vector<LogNormalPrior> priors{{0.7, 1}, {0.3, 1}, {0.5, 1.5}, {0.03, 1.5}};
    // Unless some arm was read twice, nothing tells fading effects from lasting ones, so they may be as
    // large.
    const bool is_read_again =
        std::ranges::any_of(all_.rows, [](const Row& row) { return row.from_day > 0; });
    priors.resize(terms_.size(), is_read_again ? LogNormalPrior{0.3, 1} : LogNormalPrior{1.2, 0.05});
    Point start(priors.size());
    std::ranges::transform(priors, start.begin(),
                           [](const LogNormalPrior& one) { return std::log(one.median); });
    const auto loss = [&](Values log_sds, std::span<double> gradient) {
      auto found = loss_of_terms(marginal_loss, fixed, terms, log_sds, values, gradient);
      if (!found) return kInfinity;
      add_priors(priors, log_sds, found->value, gradient);
      return found->value;
    };
    sizes_ = minimize(loss, start, {Point(start.size(), -7), Point(start.size(), 3)}, {60, 1e-3}).point;
    for (double& size : sizes_) size = std::exp(2 * size);
  }

  const Increments& all_;
  int count_;
  Vector values_;
  Matrix noise_;
  std::vector<Matrix> terms_;
  Point sizes_;
};

class WithSharedError final : public Posterior {
 public:
  WithSharedError(std::shared_ptr<const Posterior> whole, double sd, std::optional<Point> exempt)
      : whole_(std::move(whole)), sd_(sd), exempt_(std::move(exempt)) {}

  [[nodiscard]] const Dataset& data() const override { return whole_->data(); }
  [[nodiscard]] double spread() const override { return whole_->spread(); }
  [[nodiscard]] double resolution() const override { return whole_->resolution(); }
  [[nodiscard]] double result_noise(int task) const override { return whole_->result_noise(task); }

  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& tasks) const override {
    JointPosterior distribution = whole_->joint(points, tasks);
    const auto sd_of = [&](std::size_t i) {
      return points[i] != exempt_ && data().tasks[tasks[i]].source == Source::kOnline ? sd_ : 0;
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < points.size(); ++j) distribution.covariance[i][j] += sd_of(i) * sd_of(j);
    }
    return distribution;
  }

 private:
  std::shared_ptr<const Posterior> whole_;
  double sd_;
  std::optional<Point> exempt_;
};

}  // namespace

void bring_to_long_run(const Evidence& evidence, MetricEvidence& metric) {
  const std::vector<Spell> spells = spells_of(evidence, metric.name);
  const Increments all = increments_of(evidence, spells);
  if (!has_ages(all.rows)) return;
  const auto count = static_cast<int>(spells.size());
  const auto [excesses, covariance] = FadingModel(all).forecast(count);
  std::map<int, int> spell_of_record;
  std::vector<double> shared;
  for (int s = 0; s < count; ++s) {
    spell_of_record[spells[s].back()] = s;
    for (int other = 0; other < s; ++other) {
      if (covariance(s, s) > 0 && covariance(other, other) > 0) shared.push_back(covariance(s, other));
    }
  }
  metric.long_run_sd = all.scale * std::sqrt(std::fmax(mean_of(shared), 0));
  for (std::vector<Measurement>* results : {&metric.measurements, &metric.baseline}) {
    for (Measurement& one : *results) {
      const auto found = spell_of_record.find(one.record);
      if (found == spell_of_record.end()) continue;
      const int s = found->second;
      one.row.value -= all.scale * excesses[s];
      one.row.noise_variance += square(all.scale) * std::max(covariance(s, s), 0.0);
      one.row.from_day = one.row.to_day = 0;
    }
  }
}

Surrogate with_long_run_error(Surrogate surrogate, const MetricEvidence& metric) {
  if (metric.long_run_sd == 0) return surrogate;
  std::vector<double> values;
  for (const Row& row : metric.data.only(Source::kOnline).rows) values.push_back(row.value);
  const double sd = metric.long_run_sd / metric.scale().slope(mean_of(values));
  const Surrogate whole = surrogate;
  for (int m = 0; m < whole.size(); ++m) {
    surrogate.members[m] = whole.repeats(m) ? surrogate.members[m - 1]
                                            : std::make_shared<const WithSharedError>(whole.members[m], sd,
                                                                                      metric.control_point);
  }
  return surrogate;
}

}  // namespace mtbo
