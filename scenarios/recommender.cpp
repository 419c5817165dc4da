#include "scenarios/recommender.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "engine/numerics/statistics.h"
#include "engine/problem/choice.h"
#include "recsys/experiments.h"
#include "recsys/logit_normal.h"
#include "recsys/product.h"
#include "recsys/value_model.h"
#include "scenarios/calibration.h"
#include "scenarios/measure.h"
#include "scenarios/penalty.h"
#include "scenarios/scenario_table.h"

namespace mtbo {
namespace {

using recsys::kMetrics;
using recsys::kNumMetrics;

constexpr double kHighestStrength = 20;

struct RecommenderOptions {
  int dimensions = 10;
  recsys::PlatformOptions platform;
  double strength = 1;
  /// Where given, these replace what `strength` sets.
  std::optional<double> model_error, cascade, satiation, elasticity, habit;
  double blindness = 1;
  recsys::PerMetric<std::optional<double>> metric_blindness;
  double drift = 1;
  bool stale_baseline = false;
  double online_users = 25000;
  double online_noise = 1;
  recsys::Clock clock;
  std::optional<bool> control_noise;
  double replay_sessions = 2000;
  double min_clicks = -8;
  double min_long_views = -8;
  std::optional<double> target_rho2;
  bool calibrate_strength = false;
  double diversity = 0;
  double box_shift = 0.3;
  std::vector<Objective> objectives{{"msi"}};
  std::string profile_key;
  /// The product is drawn anew for each world.
  recsys::Product product;

  [[nodiscard]] recsys::Mechanisms mechanisms() const {
    const auto [usual_error, usual] = recsys::Mechanisms::at_strength(strength);
    const recsys::Dynamics& own = product.dynamics;
    return {
        product.model_error * model_error.value_or(usual_error),
        {own.cascade * cascade.value_or(usual.cascade), own.satiation * satiation.value_or(usual.satiation),
         own.elasticity * elasticity.value_or(usual.elasticity), own.habit * habit.value_or(usual.habit)}};
  }

  [[nodiscard]] std::string platform_key() const {
    return fmt::format("recommender {} {} {} {}", platform.users, platform.training_sessions, diversity,
                       profile_key);
  }

  [[nodiscard]] std::string truth_key() const {
    const auto [error, dynamics] = mechanisms();
    std::string key = fmt::format("{} {} {} {} {} {} {} {} {} {}", platform_key(), box_shift, dimensions,
                                  error, dynamics.cascade, dynamics.satiation, dynamics.elasticity,
                                  dynamics.habit, min_clicks, min_long_views);
    for (const Objective& objective : objectives) key += " " + objective.metric;
    return key;
  }
};

class Recommender final : public Scenario {
 public:
  Recommender(const RecommenderOptions& options, std::shared_ptr<const recsys::Platform> platform)
      : options_(options),
        mechanisms_(options.mechanisms()),
        platform_(std::move(platform)),
        control_(recsys::walk_control(*platform_, mechanisms_)) {
    Problem& problem = description_.problem;
    for (int j = 0; j < options.dimensions; ++j)
      problem.parameters.push_back({.name = std::string(recsys::kParameterNames[j])});
    problem.set_objectives(options.objectives);
    problem.constraints = {
        {"clicks", Limit::kAtLeast, options.min_clicks * options.product.slack[0]},
        {"long_views", Limit::kAtLeast, options.min_long_views * options.product.slack[1]}};
    std::erase_if(problem.constraints,
                  [&](const Constraint& one) { return problem.sign_of(one.metric) != 0; });
    problem.status_quo = "status_quo";
    Point& status_quo = description_.status_quo.emplace();
    for (int j = 0; j < options.dimensions; ++j)
      status_quo.push_back(0.5 + options.box_shift * options.product.placement[j]);
    description_.penalty = kBuiltInPenalty;
    description_.unit = "% change";
    description_.shares_control = options.control_noise;
    // With stronger mechanisms, the quadratic search stops about 1% short of the evolution strategy.
    description_.is_smooth = options.strength <= 1 && !options.habit && !options.elasticity;
    description_.facts = {{"strength", options.strength}, {"blindness", options.blindness}};
    replay_.sessions = options.replay_sessions;
    replay_.stale_baseline = options.stale_baseline;
    for (int m = 0; m < kNumMetrics; ++m) {
      description_.metrics.emplace_back(kMetrics[m].name);
      replay_.blindness[m] = options.metric_blindness[m].value_or(options.blindness);
    }
  }

  [[nodiscard]] const Description& description() const override { return description_; }

  [[nodiscard]] Readings online(const std::vector<Point>& arms) const override {
    return to_readings(
        recsys::ab_test(*platform_, mechanisms_, policies_of(arms), options_.online_users, control_),
        options_.online_noise);
  }

  [[nodiscard]] Readings on_days(const std::vector<Point>& arms,
                                 const std::vector<int>& days) const override {
    std::vector<recsys::Adaptation> adaptations(days.size());
    std::ranges::transform(days, adaptations.begin(), [&](int day) { return options_.clock.on_day(day); });
    return to_readings(recsys::ab_test(*platform_, mechanisms_, policies_of(arms), options_.online_users,
                                       control_, adaptations),
                       options_.online_noise);
  }

  [[nodiscard]] Readings offline(const std::vector<Point>& arms,
                                 std::optional<RandomStream> window) const override {
    const recsys::Window drawn = window ? recsys::Window::draw(options_.drift, *window) : recsys::Window{};
    return to_readings(recsys::replay(*platform_, mechanisms_, policies_of(arms), drawn, replay_), 1);
  }

  [[nodiscard]] std::vector<NamedValue> inspect(const Point& arm) const override {
    const recsys::SlateAudit audit =
        recsys::audit_slates(*platform_, mechanisms_.model_error, policies_of({arm})[0]);
    return {{"slate_overlap", audit.overlap}, {"logit_rmse", audit.logit_rmse}};
  }

  [[nodiscard]] recsys::Feed feed() const { return {platform_, mechanisms_}; }

 private:
  // Shifts the arms so that the status quo lies at the centre, where the ranker expects it.
  [[nodiscard]] std::vector<recsys::Policy> policies_of(std::vector<Point> arms) const {
    for (Point& arm : arms) {
      for (std::size_t j = 0; j < arm.size(); ++j) arm[j] -= (*description_.status_quo)[j] - 0.5;
    }
    return arms;
  }

  static Readings to_readings(const recsys::Effects& effects, double noise) {
    Readings readings(effects.size());
    for (std::size_t arm = 0; arm < effects.size(); ++arm) {
      for (const recsys::Effect& effect : effects[arm])
        readings[arm].push_back(
            {effect.percent, noise * effect.standard_error, noise * effect.control_error});
    }
    return readings;
  }

  RecommenderOptions options_;
  recsys::Mechanisms mechanisms_;
  recsys::ReplayOptions replay_;
  std::shared_ptr<const recsys::Platform> platform_;
  recsys::Control control_;
  Description description_;
};

// Adjusts strength or blindness until MSI, which is metric 0, has the target squared correlation.
void calibrate(RecommenderOptions& options, double target,
               const std::shared_ptr<const recsys::Platform>& platform, BuildCache& cache) {
  double& dial = options.calibrate_strength ? options.strength : options.blindness;
  const std::vector<Point> arms = space_filling_design(Recommender(options, platform).description().problem,
                                                       512, RandomStream(0).child("calibration"));
  // Results are cached, so that a sweep computes each setting once for all its targets.
  const auto signed_correlation = [&](double setting) {
    dial = setting;
    const Recommender scenario(options, platform);
    const std::string key = fmt::format("calibration {} {}", options.platform.seed, options.truth_key());
    const auto online =
        cache.get<std::vector<double>>(key, [&] { return values_of(scenario.online(arms), 0); });
    return *cache.get<double>(fmt::format("{} {}", key, options.blindness), [&] {
      return correlation(*online, values_of(scenario.offline(arms, std::nullopt), 0));
    });
  };
  // Most worlds lose all correlation by a strength of 8. Beyond that, it may even rise again.
  const Dial strength{"strength", {8, kHighestStrength}, "leave blindness and habit unset"};
  const Dial blindness{"blindness", {1}, "raise strength"};
  dial = calibrate_dial(signed_correlation, options.calibrate_strength ? strength : blindness, target);
}

// The metrics are percent changes, so the status quo puts each threshold at 0.
std::vector<Objective> read_objectives(OptionReader& reader) {
  const std::vector<std::string> names = reader.texts("objectives");
  if (names.empty()) return RecommenderOptions().objectives;
  if (names.size() < 2 || names.size() > kMostObjectives)
    reader.refuse("objectives",
                  fmt::format("must list 2 to {} metrics, but lists {}", kMostObjectives, names.size()));
  std::vector<std::string_view> known(kMetrics.size());
  std::ranges::transform(kMetrics, known.begin(), &recsys::Metric::name);
  std::vector<Objective> objectives;
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      reader.refuse("objectives",
                    fmt::format("there is no metric '{}'; valid: {}", name, fmt::join(known, ", ")));
    if (std::ranges::count(names, name) > 1)
      reader.refuse("objectives", fmt::format("'{}' is named twice", name));
    objectives.push_back({name, name == "hides" ? Goal::kMinimize : Goal::kMaximize, 0});
  }
  return objectives;
}

RecommenderOptions read_options(OptionReader& reader) {
  RecommenderOptions options;
  options.dimensions = reader.integer("dimensions", options.dimensions, {10, 20});
  if (options.dimensions % 10 != 0) reader.refuse("dimensions", "must be 10 or 20");
  options.platform.users = reader.integer("users", options.platform.users, {16, 100000});
  options.platform.training_sessions =
      reader.integer("training_sessions", options.platform.training_sessions, {100, 100000});
  options.diversity = reader.number("diversity", options.diversity, {0, 1});
  options.box_shift = reader.number("box_shift", options.box_shift, {0, 0.5});
  options.strength = reader.number("strength", options.strength, {0, kHighestStrength});
  options.model_error = reader.optional_number("model_error", {0, 1});
  options.cascade = reader.optional_number("cascade", {0, 20});
  options.satiation = reader.optional_number("satiation", {0, 20});
  options.elasticity = reader.optional_number("elasticity", {0, 20});
  options.habit = reader.optional_number("habit", {0, 20});
  options.blindness = reader.number("blindness", options.blindness, {0, 1});
  for (int m = 0; m < kNumMetrics; ++m) {
    options.metric_blindness[m] =
        reader.optional_number(fmt::format("blindness_{}", kMetrics[m].name), {0, 1});
  }
  options.drift = reader.number("drift", options.drift, {0, 5});
  options.stale_baseline = read_choice(reader, "baseline", false, {{"same_window", false}, {"stale", true}});
  options.online_users = reader.number("online_users", options.online_users, {1, 1e12});
  options.online_noise = reader.number("online_noise", options.online_noise, {0, 100});
  options.control_noise = reader.optional_flag("control_noise");
  options.clock = {reader.number("habit_days", options.clock.habit_days, {0, 1000}),
                   reader.number("novelty", options.clock.novelty, {-0.9, 10}),
                   reader.number("novelty_days", options.clock.novelty_days, {0, 1000})};
  options.replay_sessions = reader.number("replay_sessions", options.replay_sessions, {1, 1e12});
  options.min_clicks = reader.number("min_clicks", options.min_clicks, {-100, 0});
  options.min_long_views = reader.number("min_long_views", options.min_long_views, {-100, 0});
  options.objectives = read_objectives(reader);
  options.target_rho2 = reader.optional_number("target_rho2", {0, 1});
  options.calibrate_strength =
      read_choice(reader, "calibrate", false, {{"blindness", false}, {"strength", true}});
  if (options.target_rho2 && options.metric_blindness[0]) {
    reader.refuse("blindness_msi", "fixes what target_rho2 would calibrate; give only one of them");
  }
  const RecommenderOptions usual;
  if (options.target_rho2 && (options.calibrate_strength ? options.strength != usual.strength
                                                         : options.blindness != usual.blindness)) {
    reader.warn(options.calibrate_strength ? "strength" : "blindness",
                "has no effect, since target_rho2 calibrates it");
  }
  return options;
}

}  // namespace

std::optional<recsys::Feed> feed_of(const Scenario& scenario) {
  const auto* recommender = dynamic_cast<const Recommender*>(&scenario);
  return recommender == nullptr ? std::nullopt : std::optional(recommender->feed());
}

ScenarioRecipe configure_recommender(OptionReader& reader) {
  return recommender_recipe(reader, std::nullopt);
}

ScenarioRecipe recommender_recipe(OptionReader& reader, const std::optional<KeyedProfile>& profile) {
  RecommenderOptions options = read_options(reader);
  if (profile) {
    options.platform.profile = profile->figures;
    options.profile_key = profile->key;
  }
  const auto build = [options](int world_seed, BuildCache& cache) {
    RecommenderOptions resolved = options;
    resolved.platform.seed = world_seed;
    resolved.product = recsys::Product::draw(options.diversity, world_seed);
    resolved.platform.population = resolved.product.population;
    resolved.platform.objective = resolved.product.objective;
    // A varied product's rates depart from the profile's as they would from the invented feed's.
    for (int e = 0; resolved.platform.profile && e < recsys::kNumEvents; ++e) {
      double& rate = resolved.platform.profile->rates[e];
      rate = recsys::logistic(recsys::logit_of(rate) + resolved.product.population.behaviour[e].base -
                              recsys::kBehaviour[e].base);
    }
    const auto platform =
        cache.get<recsys::Platform>(fmt::format("{} {}", options.platform_key(), world_seed),
                                    [&] { return recsys::Platform(resolved.platform); });
    if (options.target_rho2) calibrate(resolved, *options.target_rho2, platform, cache);
    return std::make_shared<const Recommender>(resolved, platform);
  };
  const bool truth_moves = options.target_rho2 && options.calibrate_strength;
  return {.build = build,
          .version = 1,
          // Each objective can gain about 10, so this is a twentieth of a typical score.
          .margin = 0.5 * std::pow(10, options.objectives.size() - 1),
          .megabytes = 1e-6 * options.platform.users * sizeof(recsys::SessionBlock) / recsys::kBlockSize,
          .memory_key = options.platform_key(),
          .truth_key = truth_moves ? "" : options.truth_key()};
}

}  // namespace mtbo
