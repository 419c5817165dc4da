#include "engine/model/averaging/cross_validation.h"

#include "engine/diagnostics/learning_curves.h"
#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo {
namespace {

constexpr testing::Waves kShape{.dimensions = 2, .online = 8, .offline = 20};

TEST_CASE("leave-one-out equals refitting and predicting without the row") {
  const Dataset data = testing::waves_dataset(kShape);
  const ModelOptions options = GENERATE(ModelOptions{}, kOnlineOnlyModel);
  const RandomStream random(1);
  const std::vector<HeldOut> results = cross_validate(data, options, kShape.online, random);
  for (int row = 0; row < kShape.online; ++row) {
    const Prediction brute = fit_surrogate(data.without({row}), options, random.child(row))
                                 .surrogate.predict(data.rows[row].point);
    CHECK_THAT(results[row].prediction.mean, WithinAbs(brute.mean, 1e-7));
    CHECK_THAT(results[row].prediction.sd, WithinAbs(brute.sd, 1e-6));
  }
}

TEST_CASE("a held-out value reaches neither its fit nor the standardizing") {
  const Dataset data = testing::waves_dataset(kShape);
  Dataset spoiled = data;
  spoiled.rows[3].value += 1000;
  const int folds = GENERATE(2, 8);
  const auto held_out = [&](const Dataset& rows, int row) {
    return cross_validate(rows, {}, folds, RandomStream(1))[row].prediction.mean;
  };
  CHECK_THAT(held_out(spoiled, 3), WithinAbs(held_out(data, 3), 1e-7));
  CHECK_THAT(held_out(spoiled, 4), !WithinAbs(held_out(data, 4), 1));
  const auto affine = [](const Dataset& rows) {
    return cross_validate_affine(rows, kOnlineOnlyModel, RandomStream(1))[3].prediction.mean;
  };
  CHECK(affine(spoiled) == affine(data));
}

TEST_CASE("a learning curve's fits see only the rows that were drawn") {
  const Dataset pool = testing::waves_dataset(kShape);
  std::vector<double> truth(kShape.online);
  for (int row = 0; row < kShape.online; ++row) truth[row] = pool.rows[row].value;
  const auto errors = [&](const Dataset& data) {
    std::vector<double> values;
    for (const CurvePoint& point :
         measure_learning_curves(data, truth, 0.9, {{5}, {10}, 1}, Inference::kMap, RandomStream(2)).errors) {
      values.push_back(point.true_mse);
    }
    return values;
  };
  const std::vector<double> clean = errors(pool);
  int unseen = 0;
  for (int row = 0; row < kShape.online; ++row) {
    Dataset spoiled = pool;
    spoiled.rows[row].value += 1000;
    unseen += static_cast<int>(errors(spoiled) == clean);
  }
  CHECK(unseen == kShape.online - 5);
}

}  // namespace
}  // namespace mtbo
