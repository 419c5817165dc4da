// Summaries of large data, against the exact GP of all the rows.
#include "engine/model/sparse/summary.h"

#include "engine/model/gp/likelihood.h"
#include "engine/model/modeler.h"
#include "engine/model/sparse/condensation.h"
#include "engine/model/sparse/distillation.h"
#include "engine/numerics/parallel.h"
#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

// Two batches with their own means, scales and offsets, and a correlation of 0.8 with the truth.
Hyperparameters two_batches(Kernel kernel, double lengthscale) {
  return {kernel,
          {{{lengthscale, lengthscale}, {{0.8, 0.6}, {1.5, 0}, {1.4, 0}}}},
          {{0, 0, 0, 1e-6}, {0.3, 0, 0.02, 1e-6}, {0.2, 0.1, 0.02, 1e-6}}};
}

TEST_CASE("A summary predicts as all its rows do, and better than its inducing rows alone") {
  const auto [kernel, tolerance] = GENERATE(std::pair(Kernel::kRbf, 0.01), std::pair(Kernel::kMatern52, 0.1));
  Dataset data = waves_dataset({.dimensions = 2, .online = 12, .offline = 900, .batches = 2});
  for (int i = 12; i < data.size(); i += 3) data.rows[i].noise_variance = kNaN;
  const Hyperparameters known = two_batches(kernel, 0.5);
  const Dataset summary = summarized(data, known, 100);
  REQUIRE(summary.has_summary());
  REQUIRE(summary.size() == 412);
  for (int i = 0; i < 12; ++i) CHECK(summary.rows[i].value == data.rows[i].value);

  Dataset subset = data;
  std::erase_if(subset.rows, [&](const Row& row) {
    return std::ranges::count(summary.rows, row.point, &Row::point) == 0;
  });
  const GaussianProcess exact(data, known);
  const GaussianProcess approximate(summary, known);
  const GaussianProcess thin(subset, known);
  for (const Point& point : sobol_points(16, 2, RandomStream(5))) {
    for (int task = 0; task < 3; ++task) {
      const Prediction wanted = exact.predict(point, task);
      CHECK_THAT(approximate.predict(point, task).mean, WithinAbs(wanted.mean, 2 * tolerance * wanted.sd));
      CHECK_THAT(approximate.predict(point, task).sd, WithinRel(wanted.sd, tolerance));
    }
    CHECK(approximate.predict(point, 1).sd < 0.99 * thin.predict(point, 1).sd);
  }
  CHECK_THAT(approximate.offset(2), WithinAbs(exact.offset(2), 1e-3));
  CHECK_THAT(approximate.leave_one_out(3).mean, WithinAbs(exact.leave_one_out(3).mean, 1e-2));
  CHECK_THAT(approximate.with_sd_scaled(2)->predict({0.3, 0.6}, 1).sd,
             WithinRel(2 * approximate.predict({0.3, 0.6}, 1).sd, 1e-6));
}

TEST_CASE("Condensed rows tell as much about the online arms as all of a simulator's rows") {
  const Dataset data = waves_dataset({.dimensions = 2, .online = 12, .offline = 200, .batches = 2});
  const Hyperparameters known = two_batches(GENERATE(Kernel::kRbf, Kernel::kMatern52), 0.3);
  const GaussianProcess exact(data, known);
  const GaussianProcess small(condensed(data, {data.select(data.indices(Source::kOffline)), known}), known);
  REQUIRE(small.data().size() == 24);
  for (int row = 0; row < 12; ++row) {
    CHECK_THAT(small.leave_one_out(row).mean, WithinAbs(exact.leave_one_out(row).mean, 1e-3));
    CHECK_THAT(small.leave_one_out(row).sd, WithinRel(exact.leave_one_out(row).sd, 1e-3));
  }
}

TEST_CASE("A fit of bounded effort keeps few rows, and predicts nearly as a full fit does") {
  const std::vector<MetricEvidence> metrics{
      {"metric", waves_dataset({.dimensions = 2, .online = 12, .offline = 500})}};
  const Surrogate full = separate_modeler({})(metrics, 1, RandomStream(0), Effort::kFull)[0].surrogate;
  const Surrogate bounded = separate_modeler({})(metrics, 1, RandomStream(0), Effort::kBounded)[0].surrogate;
  CHECK(full.data().size() == 512);
  CHECK(bounded.data().size() == 172);
  for (const Point& point : sobol_points(16, 2, RandomStream(5)))
    CHECK_THAT(bounded.predict(point).mean, WithinAbs(full.predict(point).mean, full.predict(point).sd));
}

TEST_CASE("A bounded effort refits many rows only when a source has grown by a quarter") {
  RefitSchedule schedule;
  const auto is_due = [&](int online, int offline, Effort effort = Effort::kBounded) {
    return schedule.take_turn(waves_dataset({.dimensions = 2, .online = online, .offline = offline}), effort);
  };
  CHECK(is_due(20, 99));
  CHECK(is_due(20, 100));
  CHECK_FALSE(is_due(25, 125));
  CHECK(is_due(26, 125));
  CHECK_FALSE(is_due(26, 156));
  CHECK(is_due(26, 157));
  CHECK(is_due(26, 158, Effort::kFull));
}

TEST_CASE("A summary takes exact and repeated rows, and does not depend on the threads") {
  Dataset data = waves_dataset({.dimensions = 2, .online = 4, .offline = 300, .batches = 2});
  for (Row& row : data.rows) row = {row.point, row.task, waves(row.point, 0, data.source(row)), 0};
  const std::vector<Row> again(data.rows.begin() + 4, data.rows.end());
  data.rows.insert(data.rows.end(), again.begin(), again.end());
  Hyperparameters known = two_batches(Kernel::kRbf, 0.4);
  known.components[0].factor[2] = known.components[0].factor[1];
  std::vector<double> means;
  for (const int threads : {1, 3}) {
    with_threads(threads, [&] {
      means.push_back(GaussianProcess(summarized(data, known, 100), known).predict({0.4, 0.7}, 1).mean);
    });
  }
  CHECK(means[0] == means[1]);
  CHECK_THAT(means[0], WithinAbs(waves({0.4, 0.7}, 0, Source::kOffline), 1e-2));
}

TEST_CASE("Data are exact up to the limit, and a sample past it has every batch") {
  Dataset data = waves_dataset({.dimensions = 2, .online = 10, .offline = kMostExactRows - 10});
  CHECK_FALSE(summarized(data, {}).has_summary());
  CHECK(distil(data, Kernel::kRbf, kMostExactRows, RandomStream(0)).small.size() == kMostExactRows);
  data.tasks.push_back({Source::kOffline, 2});
  for (int i = 0; i < 5; ++i) data.rows.push_back({{0.1 * i, 0.5}, 2});
  const Dataset sample = with_sample_of(data, {Source::kOffline}, 100);
  CHECK(sample.size() == 110);
  CHECK(sample.count(Source::kOnline) == 10);
  CHECK(std::ranges::count(sample.rows, 2, &Row::task) == 5);
}

TEST_CASE("The likelihood of a summary weighs a correlation as that of all its rows does") {
  const Dataset data = waves_dataset({.dimensions = 2, .online = 12, .offline = 500, .batches = 2});
  const Hyperparameters known = two_batches(Kernel::kRbf, 0.5);
  Hyperparameters other = known;
  other.components[0].factor[0] = {0.28, 0.96};
  const auto preference = [&](const Dataset& rows) {
    return make_likelihood(rows)->value(known) - make_likelihood(rows)->value(other);
  };
  CHECK_THAT(preference(with_summary_of(data, {Source::kOffline}, 100, known)),
             WithinRel(preference(data), 1e-3));
}

TEST_CASE("Predictions of many points at once are those of each alone") {
  const GaussianProcess process(waves_dataset({.dimensions = 2, .online = 7, .offline = 30, .batches = 2}),
                                two_batches(GENERATE(Kernel::kRbf, Kernel::kMatern52), 0.3));
  const std::vector<Point> points = sobol_points(203, 2, RandomStream(3));
  const std::vector<Prediction> together = process.predict_each(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    CHECK_THAT(together[i].mean, WithinAbs(process.predict(points[i]).mean, 1e-10));
    CHECK_THAT(together[i].sd, WithinAbs(process.predict(points[i]).sd, 1e-10));
  }
}

}  // namespace
}  // namespace mtbo::testing
