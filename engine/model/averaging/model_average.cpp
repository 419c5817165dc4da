#include "engine/model/averaging/model_average.h"

#include <algorithm>
#include <cmath>

#include "engine/model/fitting/correlation_interval.h"
#include "engine/model/regression/simulator_regression.h"
#include "engine/model/sparse/condensation.h"
#include "engine/model/sparse/distillation.h"
#include "engine/model/sparse/summary.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

constexpr int kLeastToValidate = 3;
constexpr int kLeastToRegress = 5;
constexpr int kLeastToJudge = 8;
constexpr int kLeastRowsToSettle = 300;
constexpr int kMembers = 8;

// Real metrics are rougher than the RBF kernel assumes, and their correlation may have either sign.
ModelOptions options_for(TaskKernel tasks) {
  return {.tasks = tasks,
          .kernel = Kernel::kMatern52,
          .prior = LengthscalePrior::kLogNormal,
          .correlation = CorrelationPrior::kFree};
}

int folds_for(int rows) { return rows <= 200 ? 20 : (rows <= 600 ? 5 : 3); }

template <typename Fitted>
double typical_noise(const Fitted& model) {
  std::vector<double> noises;
  for (const int row : model.data().indices(Source::kOnline)) noises.push_back(model.noise_variance(row));
  return quantile(noises, 0.5);
}

// Returns a weight of 1 for each row, except one whose noise is large beside both the other rows' noise and
// the spread of the values.
std::vector<double> weights_of(const std::vector<Row>& online) {
  std::vector<double> values;
  std::vector<double> noises;
  for (const Row& row : online) {
    values.push_back(row.value);
    noises.push_back(row.noise_variance > 0 ? row.noise_variance : 0);
  }
  const double cap = std::max(9 * quantile(noises, 0.5), 0.05 * square(robust_spread(values)));
  for (double& noise : noises) noise = noise > cap && cap > 0 ? square(cap / noise) : 1;
  return noises;
}

void grade(Contender& contender, const std::vector<Row>& online) {
  const std::vector<double> weights = weights_of(online);
  double total = 0;
  double centre = 0;
  for (std::size_t i = 0; i < online.size(); ++i) {
    total += weights[i];
    centre += weights[i] / total * (online[i].value - centre);
  }
  double errors = 0;
  double deviations = 0;
  std::vector<double> covered;
  for (std::size_t i = 0; i < online.size(); ++i) {
    const HeldOut& held = contender.held_out[i];
    const double error = square(held.prediction.mean - online[i].value);
    errors += weights[i] * error;
    deviations += weights[i] * square(online[i].value - centre);
    covered.push_back(error <= square(kZ95) * (square(held.prediction.sd) + held.noise_variance) ? 1 : 0);
  }
  contender.mse = deviations > 0 ? errors / deviations * (total - 1) / total : kNaN;
  contender.coverage = mean_of(covered);
}

// A model's weight is the likelihood of its held-out errors, mse^(-n/2). The weights are rounded to eighths
// by largest remainders, so that the average is a mixture of eight members.
void weigh(ModelAverage& average) {
  std::vector<Contender>& contenders = average.contenders;
  const double best = std::ranges::min_element(contenders, {}, &Contender::mse)->mse;
  std::vector<double> owed;
  double total = 0;
  for (const Contender& contender : contenders) {
    owed.push_back(
        best > 0 ? std::pow(contender.mse / best, -0.5 * static_cast<double>(average.graded.size())) : 1);
    total += owed.back();
  }
  for (int member = 0; member < kMembers; ++member) {
    const auto next = std::ranges::max_element(owed);
    *next -= total / kMembers;
    contenders[next - owed.begin()].weight += 1.0 / kMembers;
  }
}

double reach_of(const ModelAverage& average) {
  const std::size_t count = average.contenders[0].held_out.size();
  const auto lacks_sem = [](const Row& row) { return std::isnan(row.noise_variance); };
  if (count == 0) return std::ranges::any_of(average.graded, lacks_sem) ? kNaN : kZ95;
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<Prediction> parts;
    std::vector<double> weights;
    for (const Contender& contender : average.contenders) {
      const HeldOut& held = contender.held_out[i];
      parts.push_back({held.prediction.mean, std::sqrt(square(held.prediction.sd) + held.noise_variance)});
      weights.push_back(contender.weight);
    }
    const auto [mean, sd] = mix(parts, weights);
    sum += square((average.graded[i].value - mean) / sd);
  }
  const auto size = static_cast<double>(count);
  return student_quantile(0.975, size - 1) * std::sqrt(std::max(1.0, sum / size));
}

double held_out_error_of(const ModelAverage& average) {
  const std::vector<HeldOut>& best =
      std::ranges::max_element(average.contenders, {}, &Contender::weight)->held_out;
  std::vector<double> errors(best.size());
  for (std::size_t i = 0; i < best.size(); ++i)
    errors[i] = square(best[i].prediction.mean - average.graded[i].value);
  return mean_of(errors);
}

void judge_simulators(ModelAverage& average) {
  const std::vector<Contender>& contenders = average.contenders;
  for (SimulatorFinding& finding : average.simulators) {
    for (const Contender& contender : contenders) {
      if (contender.simulator == finding.simulator) finding.mse = std::fmin(finding.mse, contender.mse);
    }
    constexpr double kWorthwhile = 0.8;
    const bool has_a_sign = finding.rho.low > 0 || finding.rho.high < 0;
    finding.usefulness = std::ssize(average.graded) < kLeastToJudge          ? Usefulness::kTooFewPoints
                         : !(finding.mse <= kWorthwhile * contenders[0].mse) ? Usefulness::kDoesNotHelp
                         : has_a_sign                                        ? Usefulness::kHelps
                                                                             : Usefulness::kTooFewPoints;
  }
  std::ranges::stable_sort(average.simulators, {}, [](const SimulatorFinding& finding) {
    return std::pair(finding.usefulness != Usefulness::kHelps,
                     std::isnan(finding.mse) ? kInfinity : finding.mse);
  });
}

// This is what a simulator's own rows show. No online row has informed it.
struct SimulatorFit {
  std::shared_ptr<const GaussianProcess> process{};
  /// The fits of the models that use the simulator start here.
  FitState start{};
  /// A few online rows could not move a kernel that many offline rows have settled. The models then keep the
  /// coordinates in `start`, and are fitted to these rows.
  std::optional<Dataset> condensed{};
  double unknown_noise = 0;
};

class Contest {
 public:
  Contest(const Dataset& data, Distilled distilled, RandomStream random)
      : data_(data),
        sample_(std::move(distilled.small)),
        whole_(std::move(distilled.whole)),
        kernels_(std::move(distilled.kernels)),
        random_(random) {
    average_.graded = sample_.only(Source::kOnline).rows;
    average_.is_sampled = sample_.size() < data.size();
    average_.contenders.push_back({"online_only"});
    for (const int simulator : data.simulators()) {
      average_.simulators.push_back({simulator});
      average_.contenders.insert(average_.contenders.end(),
                                 {{"multi_task", simulator}, {"autoregressive", simulator}});
    }
  }

  ModelAverage run() {
    std::vector<Contender>& contenders = average_.contenders;
    simulators_.resize(average_.simulators.size());
    parallel_for(static_cast<int>(simulators_.size()), [&](int s) { simulators_[s] = fit_simulator(s); });
    parallel_for(static_cast<int>(contenders.size()), [&](int m) { fit_process(m); });
    if (!simulators_.empty() && std::ssize(average_.graded) >= kLeastToRegress) regress();
    weigh(average_);
    for (Contender& contender : contenders) {
      if (contender.weight == 0) continue;
      if (average_.is_sampled && contender.process) {
        contender.posterior = contender.process = std::make_shared<GaussianProcess>(
            contender.simulator ? whole_of(*contender.simulator) : data_.only(Source::kOnline),
            contender.process->hyperparameters());
      }
      auto& members = average_.surrogate.members;
      members.insert(members.end(), contender.weight == 1 ? 1 : std::lround(contender.weight * kMembers),
                     contender.posterior);
      average_.noise_variance += contender.weight * contender.noise_variance;
    }
    average_.reach = reach_of(average_);
    average_.held_out_error = held_out_error_of(average_);
    judge_simulators(average_);
    return average_;
  }

 private:
  [[nodiscard]] Dataset rows_of(const Dataset& data, int position) const {
    return data.with_simulator(average_.simulators[position].simulator).only(Source::kOffline);
  }

  // Returns the online rows with all rows of one simulator, which are summarized if they are many.
  const Dataset& whole_of(int simulator) {
    if (!wholes_.contains(simulator)) {
      const auto finding = std::ranges::find(average_.simulators, simulator, &SimulatorFinding::simulator);
      wholes_[simulator] = summarized(whole_.with_simulator(simulator),
                                      finding->multi_task->hyperparameters(), kMostExactRowsInAdvice);
      average_.is_summarized |= wholes_[simulator].has_summary();
    }
    return wholes_[simulator];
  }

  [[nodiscard]] SimulatorFit fit_simulator(int position) const {
    const int simulator = average_.simulators[position].simulator;
    ModelOptions options = options_for(TaskKernel::kOnlineOnly);
    const bool is_known = kernels_.contains(simulator);
    if (is_known) options.restarts = 1;
    const FitResult alone = fit_surrogate(rows_of(sample_, position), options, random_,
                                          is_known ? kernels_.at(simulator) : FitState());
    SimulatorFit result{alone.processes[0]};
    for (const auto& [name, value] : alone.state)
      result.start[name.starts_with("online") ? "offline" + name.substr(6) : name] = value;
    const Dataset rows = sample_.with_simulator(simulator);
    if (rows.count(Source::kOffline) <= std::max(kLeastRowsToSettle, 5 * rows.count(Source::kOnline)))
      return result;
    // Unlike the GP of the simulator alone, this one also gives each batch a scale of its own.
    options = options_for(TaskKernel::kMultiTask);
    options.restarts = 1;
    if (alone.process().data().num_tasks() == 1) options.fixed = result.start;
    const FitResult settled =
        fit_surrogate(rows.select(rows.indices(Source::kOffline)), options, random_, result.start);
    result.start = settled.state;
    std::erase_if(result.start, [](const auto& entry) {
      return entry.first.starts_with("online") || entry.first == kCorrelationCoordinate;
    });
    result.condensed = condensed(rows, settled.process());
    result.unknown_noise = settled.process().hyperparameters().tasks.back().unknown_noise;
    return result;
  }

  void fit_process(int m) {
    Contender& contender = average_.contenders[m];
    const int position = (m - 1) / 2;
    ModelOptions options = options_for(m == 0       ? TaskKernel::kOnlineOnly
                                       : m % 2 == 1 ? TaskKernel::kMultiTask
                                                    : TaskKernel::kAutoregressive);
    const Dataset rows =
        m == 0 ? sample_.only(Source::kOnline) : sample_.with_simulator(*contender.simulator);
    const FitState start = m == 0 ? FitState() : simulators_[position].start;
    if (m > 0) options.restarts = 1;
    const bool is_settled = m > 0 && simulators_[position].condensed;
    if (is_settled) options.fixed = start;
    const Dataset& data = is_settled ? *simulators_[position].condensed : rows;
    const FitResult fit = fit_surrogate(data, options, random_.child(m), start);
    Hyperparameters fitted = fit.process().hyperparameters();
    // Condensed rows have a known noise, so only the simulator's own fit has inferred any.
    for (int t = 0; is_settled && t < rows.num_tasks(); ++t) {
      if (rows.tasks[t].source == Source::kOffline)
        fitted.tasks[t].unknown_noise = simulators_[position].unknown_noise;
    }
    contender.posterior = contender.process =
        is_settled ? std::make_shared<GaussianProcess>(rows, std::move(fitted)) : fit.processes[0];
    contender.noise_variance = typical_noise(fit.process());
    if (options.tasks == TaskKernel::kMultiTask) {
      average_.simulators[position].rho = correlation_interval(data, options, fit.state);
      average_.simulators[position].multi_task = contender.process;
    }
    if (std::ssize(average_.graded) < kLeastToValidate) return;
    contender.held_out = cross_validate(data, options, folds_for(data.size()), random_.child(m), start);
    grade(contender, average_.graded);
  }

  void regress() {
    SimulatorRegression::Simulators readings;
    for (int s = 0; s < std::ssize(simulators_); ++s) {
      const Dataset rows = rows_of(data_, s);
      const auto& process = simulators_[s].process;
      readings.push_back(std::make_shared<SimulatorReadings>(
          average_.is_sampled ? std::make_shared<GaussianProcess>(
                                    whole_of(average_.simulators[s].simulator).only(Source::kOffline),
                                    process->hyperparameters())
                              : process,
          rows));
    }
    const Dataset online = sample_.only(Source::kOnline);
    const auto paired = std::ranges::count_if(
        online.rows, [&](const Row& row) { return readings[0]->has_result(row.point); });
    const bool is_needed = readings.size() > 1 || readings[0]->lacks_any();
    if (!is_needed && 2 * paired < online.size()) return;
    const auto whole = std::make_shared<SimulatorRegression>(readings, online, data_.only(Source::kOnline));
    Contender contender{.name = "regression",
                        .posterior = whole,
                        .held_out = std::vector<HeldOut>(online.size()),
                        .noise_variance = typical_noise(*whole)};
    if (readings.size() == 1) contender.simulator = average_.simulators[0].simulator;
    const int folds = std::min(online.size(), online.size() <= 60 ? 20 : 3);
    parallel_for(folds, [&](int fold) {
      std::vector<int> held;
      for (int i = fold; i < online.size(); i += folds) held.push_back(i);
      const SimulatorRegression part(readings, online.without(held), online);
      for (const int i : held) contender.held_out[i] = {part.leave_one_out(i), part.noise_variance(i)};
    });
    grade(contender, average_.graded);
    // Where a simulator's errors are known, the GPs already weigh its results rightly. Another model must
    // then be clearly better, since every further model may win by chance.
    const bool has_known_errors = rows_of(data_, 0).rows.at(0).noise_variance > 0;
    const double best_mse = std::ranges::min_element(average_.contenders, {}, &Contender::mse)->mse;
    if (is_needed || !has_known_errors || contender.mse < 0.5 * best_mse)
      average_.contenders.push_back(std::move(contender));
  }

  const Dataset& data_;
  Dataset sample_;
  Dataset whole_;
  std::map<int, FitState> kernels_;
  RandomStream random_;
  std::vector<SimulatorFit> simulators_;
  std::map<int, Dataset> wholes_;
  ModelAverage average_;
};

}  // namespace

ModelAverage average_models(const Dataset& data, RandomStream random) {
  return Contest(data, distil(data, Kernel::kMatern52, kMostRowsToFit, random), random).run();
}

}  // namespace mtbo
