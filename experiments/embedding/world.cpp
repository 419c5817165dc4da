// This file lets a user explore the first world of a study.
#include <algorithm>

#include "experiments/base/files.h"
#include "experiments/bench/arm_check.h"
#include "experiments/bench/laboratory.h"
#include "experiments/bench/protocol.h"
#include "experiments/embedding/study_state.h"
#include "scenarios/measure.h"

namespace mtbo::embedding {
namespace {

// The arms are read in parts, between which a stop can take effect.
Readings read_in_parts(const Scenario& world, const Rows& arms, SourceId source) {
  constexpr std::ptrdiff_t kPart = 1024;
  check_arms(world.description(), arms, static_cast<int>(arms.size()));
  Readings readings;
  for (std::ptrdiff_t first = 0; first < std::ssize(arms); first += kPart) {
    const Rows part(arms.begin() + first, arms.begin() + std::min(first + kPart, std::ssize(arms)));
    std::ranges::move(
        source.is_online() ? world.online(part) : world.simulate(source.simulator(), part, std::nullopt),
        std::back_inserter(readings));
  }
  return readings;
}

}  // namespace

std::pair<std::string, Texts> HostedStudy::describe() {
  const Scenario::Description& description = state_->built_for({}).of({}).description();
  return {start_message(description, state_->plan.cells[0].budget, 0), description.metrics};
}

const Problem& HostedStudy::problem() const { return state_->first_world().description().problem; }

std::size_t HostedStudy::num_metrics() const { return state_->first_world().description().metrics.size(); }

std::optional<Point> HostedStudy::status_quo() const {
  return state_->first_world().description().status_quo;
}

std::pair<double, double> HostedStudy::survey() {
  const WorldFacts& facts = state_->worlds.survey(0).worlds[0];
  return {facts.best_score, facts.rho};
}

Rows HostedStudy::truth(const Rows& arms, const std::string& source) const {
  Rows values;
  for (const std::vector<Reading>& arm :
       read_in_parts(state_->first_world(), arms, SourceId(source_named(problem(), source))))
    std::ranges::transform(arm, std::back_inserter(values.emplace_back()), &Reading::value);
  return values;
}

std::vector<double> HostedStudy::score(const Rows& arms) {
  const Readings readings = read_in_parts(state_->first_world(), arms, kOnlineSource);
  state_->worlds.prepare(0);
  const Judge judge(state_->first_world(), state_->worlds.input_of({}).best_score);
  std::vector<double> scores(readings.size());
  std::ranges::transform(readings, scores.begin(), [&](const auto& arm) { return judge(arm).score; });
  return scores;
}

std::string HostedStudy::test(const Rows& arms, const std::string& source, int seed) const {
  const int number = source_named(problem(), source);
  check_arms(state_->first_world().description(), arms, static_cast<int>(arms.size()));
  Laboratory laboratory(state_->first_world(), seed, {.is_steady = true});
  // The round keys the noise, so that calls with other arms get other noise.
  const int round = std::stoi(digest_of(Json(arms).dump()).substr(0, 7), nullptr, 16);
  const Trial trial = laboratory.run(SourceId(number), round, arms);
  return protocol::tell(problem(), trial.observations);
}

}  // namespace mtbo::embedding
