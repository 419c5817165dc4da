#include "engine/model/screening/outliers.h"

#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

TEST_CASE("Clean data keep every row, skewed or not, and a planted value of either sign is found alone") {
  const int seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Dataset data = waves_dataset(
      {.dimensions = 1 + seed % 4, .online = 10 + 2 * seed, .offline = 30, .batches = 2, .seed = seed});
  for (Row& row : data.rows) {
    if (seed % 3 == 0) row = {row.point, row.task, std::exp(row.value), kNaN};
  }
  CHECK(screen_rows(data, 1, RandomStream(0)).outliers.empty());
  const int planted = 3 * seed;
  data.rows[planted].value += std::pow(-10, 3 + seed);
  const std::vector<Outlier> outliers = screen_rows(data, 1, RandomStream(0)).outliers;
  REQUIRE(outliers.size() == 1);
  CHECK(outliers[0].index == planted);
}

}  // namespace
}  // namespace mtbo::testing
