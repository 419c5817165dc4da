#include "engine/diagnostics/model_average.h"

#include <algorithm>

#include "engine/model/correlation_interval.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

constexpr int kLeastToValidate = 3;
constexpr int kLeastToJudge = 8;
constexpr int kMembers = 8;

// Real metrics are rougher than the RBF kernel assumes, and their correlation may have either sign.
ModelOptions options_for(Model model) {
  return {.model = model,
          .kernel = Kernel::kMatern52,
          .prior = LengthscalePrior::kLogNormal,
          .correlation = CorrelationPrior::kFree};
}

int folds_for(int rows) { return rows <= 200 ? 20 : (rows <= 600 ? 5 : 3); }

std::vector<double> squared_errors(const Contender& contender, const std::vector<Row>& online) {
  std::vector<double> errors;
  errors.reserve(online.size());
  for (std::size_t i = 0; i < online.size(); ++i)
    errors.push_back(square(contender.held_out[i].prediction.mean - online[i].value));
  return errors;
}

void grade(Contender& contender, const std::vector<Row>& online) {
  const std::vector<double> errors = squared_errors(contender, online);
  std::vector<double> values;
  std::vector<double> covered;
  for (std::size_t i = 0; i < online.size(); ++i) {
    const HeldOut& held = contender.held_out[i];
    values.push_back(online[i].value);
    covered.push_back(errors[i] <= square(kZ95) * (square(held.prediction.sd) + held.noise_variance) ? 1 : 0);
  }
  const double variance = square(standard_deviation(values));
  contender.mse = variance > 0 ? mean_of(errors) / variance : kNaN;
  contender.coverage = mean_of(covered);
}

// A weight is the likelihood of the held-out errors at their own variance, mse^(-n/2). The
// surrogate's members are dealt out one by one, each to the contender that is owed the most.
void weigh(ModelAverage& average, int num_online) {
  std::vector<Contender>& contenders = average.contenders;
  const double best = std::ranges::min_element(contenders, {}, &Contender::mse)->mse;
  std::vector<double> owed;
  double total = 0;
  for (const Contender& contender : contenders) {
    owed.push_back(best > 0 ? std::pow(contender.mse / best, -0.5 * num_online) : 1);
    total += owed.back();
  }
  for (int member = 0; member < kMembers; ++member) {
    const auto next = std::ranges::max_element(owed);
    *next -= total / kMembers;
    Contender& chosen = contenders[next - owed.begin()];
    chosen.weight += 1.0 / kMembers;
    average.surrogate.members.push_back(chosen.fit.surrogate.members[0]);
  }
  if (std::ranges::count(contenders, 1.0, &Contender::weight) > 0) average.surrogate.members.resize(1);
}

Evidence judge_simulator(const ModelAverage& average, const std::vector<Row>& online) {
  const std::vector<Contender>& contenders = average.contenders;
  if (std::ssize(online) < kLeastToJudge) return Evidence::kTooFewPoints;
  const Contender& best =
      *std::ranges::min_element(contenders.begin() + 1, contenders.end(), {}, &Contender::mse);
  constexpr double kWorthwhile = 0.8;
  if (std::isnan(best.mse) || best.mse > kWorthwhile * contenders[0].mse) return Evidence::kDoesNotHelp;
  return average.rho.low > 0 || average.rho.high < 0 ? Evidence::kHelps : Evidence::kTooFewPoints;
}

}  // namespace

ModelAverage average_models(const Dataset& data, RandomStream random) {
  const std::vector<Row> online = data.only(Source::kOnline).rows;
  std::vector<std::pair<const char*, Model>> models{{"online_only", Model::kOnlineOnly}};
  FitState simulator;
  if (data.count(Source::kOffline) > 0) {
    models.insert(models.end(),
                  {{"multi_task", Model::kMultiTask}, {"autoregressive", Model::kAutoregressive}});
    // Every later fit starts from the simulator's kernel, which no online row has informed.
    for (const auto& [name, value] :
         fit_surrogate(data.only(Source::kOffline), options_for(Model::kOnlineOnly), random).state) {
      simulator[name.starts_with("online") ? "offline" + name.substr(6) : name] = value;
    }
  }
  ModelAverage average;
  average.contenders.resize(models.size());
  parallel_for(static_cast<int>(models.size()), [&](int m) {
    ModelOptions options = options_for(models[m].second);
    const bool alone = options.model == Model::kOnlineOnly;
    const int rows = alone ? static_cast<int>(online.size()) : data.size();
    if (!alone) options.restarts = 1;
    const FitState start = alone ? FitState{} : simulator;
    Contender& contender =
        average.contenders[m] = {models[m].first, fit_surrogate(data, options, random.child(m), start)};
    if (options.model == Model::kMultiTask)
      average.rho = correlation_interval(data, options, contender.fit.state);
    if (std::ssize(online) < kLeastToValidate) return;
    contender.held_out = cross_validate(data, options, folds_for(rows), random.child(m), start);
    grade(contender, online);
  });
  weigh(average, static_cast<int>(online.size()));
  if (models.size() > 1) average.evidence = judge_simulator(average, online);
  return average;
}

}  // namespace mtbo
