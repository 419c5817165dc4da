#include <map>

#include "engine/numerics/statistics.h"
#include "experiments/bench/laboratory.h"
#include "tests/support/built_scenario.h"
#include "tests/support/catch.h"

namespace mtbo::testing {
namespace {

TEST_CASE("Readings of one arm scatter around the truth as their standard errors say") {
  const auto scenario = built(configure_recommender, {{"users", "32"}, {"training_sessions", "200"}});
  const Source source = GENERATE(Source::kOnline, Source::kOffline);
  Laboratory laboratory(*scenario, 0);
  const std::vector<Point> batch(100, laboratory.initial_design(source, 1)[0]);
  std::map<std::string, std::vector<double>> errors;
  for (int round = 0; round < 100; ++round) {
    const Trial trial = laboratory.run(SourceId(source), round, batch);
    for (std::size_t i = 0; i < trial.observations.size(); ++i) {
      const Observation& reading = trial.observations[i];
      errors[reading.metric_name].push_back((reading.mean - trial.true_values[i]) / reading.sem);
    }
  }
  // Every tolerance is four standard errors of 10,000 readings.
  for (const char* metric : {"msi", "clicks", "long_views"}) {
    CAPTURE(metric);
    const Values values = errors.at(metric);
    CHECK_THAT(mean_of(values), WithinAbs(0, 0.04));
    CHECK_THAT(standard_deviation(values), WithinAbs(1, 0.03));
    // Neither the next arm nor the next batch repeats the noise.
    for (const std::size_t lag : {std::size_t{1}, batch.size()}) {
      CHECK_THAT(correlation(values.first(values.size() - lag), values.subspan(lag)), WithinAbs(0, 0.04));
    }
  }
  CHECK_THAT(correlation(errors.at("msi"), errors.at("clicks")), WithinAbs(0, 0.04));
}

}  // namespace
}  // namespace mtbo::testing
